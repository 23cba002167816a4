from decimal import Decimal

from django.db import models

from labeling.models.crowd import between
from labeling.models.projects import Project
from labeling.models.workers import Worker

MOST_AT_ONCE = 32


def _price(name: str) -> models.DecimalField:
    return models.DecimalField(name, max_digits=7, decimal_places=3, default=Decimal(0), validators=between(0, 5000))


class ModelWorker(models.Model):
    """How to reach the language model behind a worker, and what it has used. Amounts are in the project's currency."""

    class State(models.TextChoices):
        # Nothing is sent to it, except by "Try it".
        READY = "ready", "Not started"
        STARTED = "started"
        STOPPED = "stopped"

    project = models.ForeignKey(Project, models.CASCADE, related_name="model_workers")
    worker = models.OneToOneField(Worker, models.CASCADE, related_name="model_worker")
    url = models.CharField(
        "address", max_length=2000, help_text="Of an OpenAI-compatible server. It ends before /chat/completions."
    )
    model = models.CharField("model name", max_length=150, help_text="As the server knows it.")
    # The API key, encrypted with the server's key.
    sealed_key = models.TextField(blank=True, editable=False)
    prompt_price = _price("price of a million prompt tokens")
    reply_price = _price("price of a million reply tokens")
    token_cap = models.PositiveBigIntegerField("most tokens", null=True, blank=True, validators=between(1, 10**12))
    money_cap = models.DecimalField(
        "most money", max_digits=8, decimal_places=2, null=True, blank=True, validators=between(0, 999_999)
    )
    at_once = models.PositiveSmallIntegerField("calls at once", default=4, validators=between(1, MOST_AT_ONCE))

    state = models.CharField(max_length=10, choices=State, default=State.READY, editable=False)
    stop_reason = models.TextField(blank=True, editable=False)
    # A call in flight stands in these at the most that it could use. The cost is in billionths.
    calls = models.PositiveIntegerField(default=0, editable=False)
    tokens = models.PositiveBigIntegerField(default=0, editable=False)
    cost = models.PositiveBigIntegerField(default=0, editable=False)
    # What a `Sitting` has learnt of the server, and whether each of the latest replies was an answer.
    manner = models.JSONField(default=dict, editable=False)
    recent = models.JSONField(default=list, editable=False)

    def __str__(self) -> str:
        return self.model

    @property
    def spent(self) -> Decimal:
        return Decimal(self.cost).scaleb(-9)
