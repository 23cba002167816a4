from django.db import models
from django.db.models import F, Q

from labeling.models.projects import Project
from labeling.models.workers import Worker

HAS_FREE_SLOT = Q(taken__lt=F("slots"), set_aside=False)


class Hit(models.Model):
    class Step(models.TextChoices):
        GROUP = "group"
        RANK = "rank"
        RATE_AND_ORDER = "rate+order"
        RATE = "rate"
        ORDER = "order"

    class Purpose(models.TextChoices):
        WORK = "work"
        GOLD = "gold"
        TUTORIAL = "tutorial"
        QUALIFICATION = "qualification"
        AUDIT = "audit"

    class Audience(models.TextChoices):
        ANYONE = "anyone"
        PEOPLE = "people"
        MODELS = "models"

    WARM_UPS = (Purpose.TUTORIAL, Purpose.QUALIFICATION)

    project = models.ForeignKey(Project, models.CASCADE, related_name="hits", db_index=False)
    step = models.CharField(max_length=12, choices=Step)
    purpose = models.CharField(max_length=15, choices=Purpose, default=Purpose.WORK)
    audience = models.CharField(max_length=6, choices=Audience, default=Audience.ANYONE, db_default=Audience.ANYONE)
    # The number of the audit that it belongs to.
    audit = models.PositiveIntegerField(null=True)
    # Item numbers. In the step "order" they stand in the crowd's order; otherwise their order means nothing.
    items = models.JSONField()
    # The known answer of a HIT that is not work, as lists of item numbers: the groups, or the ranks from the
    # best down. It leaves out items whose place is not known. Such a HIT is retired by taking its truth away.
    truth = models.JSONField(null=True)
    # Only work has slots. Each lease and each counted answer takes one; `labeling.hits.slots` keeps the count.
    slots = models.PositiveSmallIntegerField()
    taken = models.PositiveSmallIntegerField(default=0)
    skips = models.PositiveIntegerField(default=0)
    set_aside = models.BooleanField(default=False)

    class Meta:
        verbose_name = "HIT"
        constraints = [models.CheckConstraint(condition=Q(taken__lte=F("slots")), name="no_more_than_slots")]
        indexes = [
            # Only this index gives the order `id + 0`. Asked for the order `id`, PostgreSQL may walk the full HITs too.
            models.Index(F("project"), F("id") + 0, condition=HAS_FREE_SLOT, name="hits_with_a_free_slot"),
            models.Index(fields=["project"], condition=Q(set_aside=True), name="hits_set_aside"),
            models.Index(fields=["project", "purpose"], name="hits_by_purpose"),
        ]

    def __str__(self) -> str:
        return f"HIT {self.pk}"


class Assignment(models.Model):
    """One worker's turn at one HIT: first a lease, then the answer, which is never overwritten."""

    class Status(models.TextChoices):
        LEASED = "leased"
        EXPIRED = "expired"
        SKIPPED = "skipped"
        COUNTED = "counted"
        LATE = "late"
        EXCLUDED = "excluded"

    ANSWERED = (Status.COUNTED, Status.LATE, Status.EXCLUDED)

    project = models.ForeignKey(Project, models.CASCADE, related_name="assignments", db_index=False)
    hit = models.ForeignKey(Hit, models.CASCADE, related_name="assignments", db_index=False)
    worker = models.ForeignKey(Worker, models.CASCADE, related_name="assignments")
    status = models.CharField(max_length=10, choices=Status, default=Status.LEASED)
    # A person holds one lease at a time, in seat 0. A language model holds several, in seats from 1.
    seat = models.PositiveSmallIntegerField(default=0, db_default=0)
    # Item numbers in the order shown.
    shown = models.JSONField()
    # Lists that run parallel to `shown`: "groups" (null is "can't tell"), or "ranks", "ratings" or both.
    answer = models.JSONField(null=True)
    # Whether the answer is paid for and counts against the budget.
    credited = models.BooleanField(default=False)
    leased_at = models.DateTimeField()
    expires_at = models.DateTimeField()
    answered_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["hit", "worker"], name="one_turn_per_hit_and_worker"),
            models.UniqueConstraint(fields=["worker", "seat"], condition=Q(status="leased"), name="one_lease_per_seat"),
        ]
        indexes = [
            models.Index(fields=["project", "expires_at"], condition=Q(status="leased"), name="leases"),
            models.Index(fields=["project", "id"], name="assignments_by_project"),
        ]

    def __str__(self) -> str:
        return f"Assignment {self.pk}"
