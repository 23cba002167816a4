"""How other programs hear from a project, and ask it questions."""

from django.db import models

from labeling.models.projects import Project
from labeling.models.users import User
from labeling.secrets import new_link_key


class Webhook(models.Model):
    """Its secret is derived from the server's key and the salt, so the database holds none."""

    class Event(models.TextChoices):
        FINISHED = "finished", "The project has finished"
        MODEL_READY = "model_ready", "A new model is ready"

    project = models.ForeignKey(Project, models.CASCADE, related_name="webhooks")
    url = models.CharField("URL", max_length=2000)
    events = models.JSONField()
    salt = models.CharField(max_length=32, default=new_link_key, editable=False)
    created_at = models.DateTimeField(auto_now_add=True)
    # It works while they are an owner. The first release did not record them.
    created_by = models.ForeignKey(User, models.CASCADE, null=True, related_name="+", editable=False)

    def __str__(self) -> str:
        return f"Webhook {self.pk}"


class ReconciliationKey(models.Model):
    """Opens a project's reconciliation service. Only the hash is kept."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="reconciliation_keys")
    name = models.CharField(max_length=100, blank=True)
    digest = models.CharField(max_length=64, unique=True, editable=False)
    prefix = models.CharField(max_length=8, editable=False)
    created_at = models.DateTimeField(auto_now_add=True)
    # As for a webhook.
    created_by = models.ForeignKey(User, models.CASCADE, null=True, related_name="+", editable=False)

    def __str__(self) -> str:
        return self.name or f"{self.prefix}…"
