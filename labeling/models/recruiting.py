from django.db import models
from django.utils import timezone

from labeling.models.projects import Project


class Invitation(models.Model):
    """A personal link. Its secret is derived from the server's key, so the database holds none."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="invitations", db_index=False)
    # The id of the worker that it makes, or lets back in.
    name = models.CharField("worker", max_length=200)
    created_at = models.DateTimeField(auto_now_add=True)
    used_at = models.DateTimeField(null=True)
    revoked_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["project", "name"], condition=models.Q(revoked_at=None), name="one_invitation_per_worker"
            )
        ]
        indexes = [models.Index(fields=["project", "id"], name="invitations_by_project")]

    def __str__(self) -> str:
        return f"Invitation for {self.name}"


class Study(models.Model):
    """A project's study on Prolific. Amounts are in cents."""

    class State(models.TextChoices):
        DRAFT = "draft"
        RECRUITING = "recruiting"
        PAUSED = "paused"
        STOPPED = "stopped"

    project = models.ForeignKey(Project, models.CASCADE, related_name="studies")
    external_id = models.CharField(max_length=64)
    # The API token, encrypted with the server's key.
    sealed_token = models.TextField(editable=False)
    completion_code = models.CharField(max_length=20)
    places = models.PositiveIntegerField()
    reward = models.PositiveIntegerField()
    # Every place, with Prolific's fees and tax.
    total = models.PositiveBigIntegerField()
    state = models.CharField(max_length=10, choices=State, default=State.DRAFT)
    # Why the state could not be brought into line with the project's, and when that may next be tried.
    error = models.TextField(blank=True)
    not_before = models.DateTimeField(default=timezone.now)

    class Meta:
        verbose_name_plural = "studies"

    def __str__(self) -> str:
        return f"Study {self.external_id}"
