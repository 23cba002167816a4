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
        COMPLETED = "completed"

    project = models.ForeignKey(Project, models.CASCADE, related_name="studies")
    external_id = models.CharField(max_length=64)
    # The API token, encrypted with the server's key.
    sealed_token = models.TextField(editable=False)
    completion_code = models.CharField(max_length=20)
    places = models.PositiveIntegerField()
    reward = models.PositiveIntegerField()
    # Every place, with Prolific's fees and tax.
    total = models.PositiveBigIntegerField()
    # After how many minutes Prolific times a submission out.
    longest_minutes = models.PositiveIntegerField(null=True)
    # What Prolific last said, and when.
    state = models.CharField(max_length=10, choices=State, default=State.DRAFT)
    looked_at = models.DateTimeField(null=True)
    # The state that the project called for at that time.
    wanted = models.CharField(max_length=10, choices=State, blank=True)
    # Each is written before its call, whose reply may be lost.
    paused_by_us = models.BooleanField(default=False)
    stopping = models.BooleanField(default=False)
    # Why the state could not be brought into line with the project's, and when that may next be tried.
    error = models.TextField(blank=True)
    not_before = models.DateTimeField(default=timezone.now)

    class Meta:
        verbose_name_plural = "studies"

    def __str__(self) -> str:
        return f"Study {self.external_id}"
