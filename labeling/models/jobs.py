from django.db import models
from django.db.models import Q
from django.utils import timezone

from labeling.models.projects import Project


class Job(models.Model):
    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"

    class Lane(models.TextChoices):
        """Each lane has its own workers, so that training delays no import, and fetching no payment."""

        QUICK = "quick"
        SLOW = "slow"
        NETWORK = "network"
        MONEY = "money"

    UNFINISHED = (State.QUEUED, State.RUNNING)

    project = models.ForeignKey(Project, models.CASCADE, related_name="jobs")
    kind = models.CharField(max_length=50)
    lane = models.CharField(max_length=10, choices=Lane)
    # A project's serial jobs run one at a time in each lane, in the order in which they were queued.
    serial = models.BooleanField(default=True)
    params = models.JSONField(default=dict)
    state = models.CharField(max_length=10, choices=State, default=State.QUEUED)
    progress = models.FloatField(default=0)
    message = models.TextField(blank=True)
    error = models.TextField(blank=True)
    result = models.JSONField(default=dict)
    # Also the claim: only the attempt with this number may write.
    attempts = models.PositiveIntegerField(default=0)
    # Those of the attempts that ended through no fault of the job's, and do not count against its limit.
    handed_back = models.PositiveIntegerField(default=0)
    max_attempts = models.PositiveSmallIntegerField(default=3)
    # For a launch: the requester has since paused or closed the project, so the job must not open it.
    overruled = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)
    not_before = models.DateTimeField(default=timezone.now)
    sent_at = models.DateTimeField(null=True)
    heartbeat_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["project", "lane"],
                condition=Q(state="running", serial=True),
                name="one_serial_job_per_lane",
            )
        ]
        indexes = [
            models.Index(fields=["state", "lane"], name="jobs_by_state"),
            models.Index(fields=["finished_at"], name="jobs_by_end"),
        ]

    def __str__(self) -> str:
        return f"{self.kind} job {self.pk}"


class Pulse(models.Model):
    """When the sweep last ran, which shows that a job worker is alive."""

    seen_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Seen at {self.seen_at}"
