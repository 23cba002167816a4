from django.db import models

from labeling.models.projects import Project


class Worker(models.Model):
    """One person in one project. Their outside id alone opens nothing: that takes the token we issued."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="workers", db_index=False)
    name = models.CharField("id", max_length=200)
    token_digest = models.CharField(max_length=64, unique=True, editable=False)
    simulated = models.BooleanField(default=False)
    paused = models.BooleanField(default=False, editable=False)
    # Every answer stored, and those of them that hold a slot.
    answers = models.PositiveIntegerField(default=0, editable=False)
    counted = models.PositiveIntegerField(default=0, editable=False)
    # The last HIT that they dealt with. The search for the next starts there, whatever lies behind it.
    cursor = models.PositiveBigIntegerField(default=0, editable=False)
    joined_at = models.DateTimeField(auto_now_add=True)
    answered_at = models.DateTimeField(null=True, editable=False)
    # When they last asked for a HIT and there was none for them.
    idle_at = models.DateTimeField(null=True, editable=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="one_worker_per_id")]

    def __str__(self) -> str:
        return self.name
