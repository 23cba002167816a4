"""A project's settings for recruiting, quality and pay. They sit on its row, so a worker's call reads them free."""

from decimal import Decimal

from django.core.validators import MaxValueValidator, MinValueValidator, RegexValidator, URLValidator
from django.db import models


def between(low: float, high: float) -> list[MinValueValidator | MaxValueValidator]:
    return [MinValueValidator(low), MaxValueValidator(high)]


class Recruiter(models.TextChoices):
    OPEN = "open", "Anyone with the link"
    INVITED = "invited", "Only people with a personal invitation"
    GENERIC = "generic", "A recruiting service, such as CloudResearch"
    PROLIFIC = "prolific", "Prolific"


# These give their workers a fixed reward for a completion code.
SERVICES = (Recruiter.GENERIC, Recruiter.PROLIFIC)


class CrowdSettings(models.Model):
    """Change these through `update_recruiting`, `update_quality` and `update_pay`, which know how they interact."""

    recruiter = models.CharField(
        "who may join",
        max_length=10,
        choices=Recruiter,
        default=Recruiter.OPEN,
        help_text="Personal invitations work with every choice.",
    )
    id_parameter = models.CharField(
        max_length=50,
        default="participantId",
        validators=[RegexValidator(r"^[\w.-]+\Z", "Use letters, digits, dots, dashes and underscores.")],
        help_text="The part of the link in which the service names the worker.",
    )
    completion_code = models.CharField(
        max_length=100, blank=True, help_text="The code that the service expects. Blank gives each worker their own."
    )
    return_url = models.CharField(
        "return URL",
        max_length=1000,
        blank=True,
        validators=[URLValidator(["http", "https"])],
        help_text="Where workers go at the end. {code} and {worker} are filled in.",
    )
    consent = models.TextField(
        max_length=20_000, blank=True, help_text="Plain text that workers must agree to before they join."
    )
    hits_per_worker = models.PositiveIntegerField(
        "most HITs per worker",
        null=True,
        blank=True,
        validators=between(1, 10**9),
        help_text="Those that they skip count too. Blank means no limit.",
    )
    workers_per_address = models.PositiveIntegerField(
        "most new workers a day from one network",
        null=True,
        blank=True,
        validators=between(1, 10**6),
        help_text="Blank means 1,000, or 100 if they are paid. Invited and Prolific workers do not count.",
    )

    # How many HITs with known answers there are of each purpose. `labeling.crowd.quality.checks` keeps the counts.
    tutorial_hits = models.PositiveSmallIntegerField(default=0, editable=False)
    qualification_hits = models.PositiveSmallIntegerField(default=0, editable=False)
    gold_hits = models.PositiveSmallIntegerField(default=0, editable=False)
    gold_every = models.PositiveSmallIntegerField(
        "one gold HIT in every",
        default=10,
        validators=between(2, 1000),
        help_text="Among a worker's first nine HITs it is at least one in three.",
    )
    pass_mark = models.FloatField(
        default=0.6,
        validators=between(0.5, 1),
        help_text="For the qualification test. Guessing scores 0.5, and a perfect test 1.",
    )
    auto_pause = models.BooleanField(
        "pause bad workers automatically", default=True, help_text="When off, they are only flagged."
    )

    rate = models.DecimalField(
        "pay per HIT",
        max_digits=6,
        decimal_places=2,
        default=Decimal(0),
        validators=between(0, 1000),
        help_text="In whole units of the currency, such as dollars: 0.15 is fifteen cents.",
    )
    currency = models.CharField(
        max_length=3,
        default="USD",
        validators=[RegexValidator(r"^[A-Z]{3}\Z", "Give a code of three capitals, such as USD or GBP.")],
    )
    pay_open_link = models.BooleanField(
        "pay people who use the open link", default=False, help_text="Anyone who has the link can then earn."
    )
    covered_hits = models.PositiveIntegerField(
        "HITs covered by the service's reward",
        default=0,
        validators=between(0, 10_000),
        help_text="Prolific and its like pay a fixed reward. Workers may finish after this many HITs; more is bonus.",
    )

    class Meta:
        abstract = True
