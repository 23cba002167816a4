from django.db import models

from aggregation.models import Run
from labeling.models import Project, StoredFile


class TrainedModel(models.Model):
    run = models.ForeignKey(Run, models.CASCADE, related_name="trained_models")
    method = models.CharField(max_length=30)
    metrics = models.JSONField(default=dict)
    file = models.OneToOneField(StoredFile, models.CASCADE, related_name="+")

    def __str__(self) -> str:
        return self.method


class Round(models.Model):
    """One turn of the adaptive planner: what it had to go on, and how good it thought the results."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="rounds")
    answers = models.PositiveIntegerField()
    new_slots = models.PositiveIntegerField()
    estimated_quality = models.FloatField(null=True)
    # The range around that figure, or what would check the results. `Estimate.summary` writes it.
    quality = models.JSONField(default=dict)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"Round at {self.answers} answers"
