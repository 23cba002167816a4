from django.db import models
from django.db.models import QuerySet

from labeling.models.hits import Assignment, Hit
from labeling.models.projects import Project
from labeling.secrets import new_link_key


class Audit(models.Model):
    """A check of one run's entities, on a sample. Its HITs and workers carry its number, and it has its own link."""

    class State(models.TextChoices):
        DRAWING = "drawing"
        OPEN = "open"
        DONE = "done"
        FAILED = "failed"

    UNFINISHED = (State.DRAWING, State.OPEN)

    project = models.ForeignKey(Project, models.CASCADE, related_name="audits", db_index=False)
    # From 1 within the project.
    number = models.PositiveIntegerField()
    key = models.CharField(max_length=32, unique=True, default=new_link_key)
    state = models.CharField(max_length=10, choices=State, default=State.DRAWING)
    error = models.TextField(blank=True)
    # The version of the run that it measures, and what that run was. The audit outlives it.
    run = models.PositiveIntegerField()
    about = models.JSONField(default=dict)
    hit_count = models.PositiveIntegerField()
    # The pairs that are measured, by item number, with the run's verdict and their chance of being drawn.
    sample = models.JSONField(default=dict)
    # Written once, when it is done.
    result = models.JSONField(default=dict)
    created_at = models.DateTimeField(auto_now_add=True)
    finished_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "number"], name="one_audit_per_number")]
        indexes = [models.Index(fields=["state"], name="audits_by_state")]

    def __str__(self) -> str:
        return f"Audit {self.number}"

    @property
    def worker_path(self) -> str:
        return f"/w/audit/{self.key}/"

    @property
    def hits(self) -> QuerySet[Hit]:
        return Hit.objects.filter(project=self.project_id, purpose=Hit.Purpose.AUDIT, audit=self.number)

    @property
    def turns(self) -> QuerySet[Assignment]:
        return Assignment.objects.filter(hit__in=self.hits)
