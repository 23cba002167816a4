"""The record of money. Amounts are in cents of the project's currency."""

from django.db import models
from django.db.models import Q

from labeling.models.projects import Project
from labeling.models.users import User
from labeling.models.workers import Worker


class Payout(models.Model):
    """The payments that a requester confirms with one total."""

    class Channel(models.TextChoices):
        FILE = "file", "Payout file"
        PROLIFIC = "prolific", "Prolific"
        # What was earned before the project was imported, which the server that wrote the archive pays.
        ARCHIVE = "archive", "The first server"

    class State(models.TextChoices):
        PREPARING = "preparing"
        READY = "ready"
        CONFIRMED = "confirmed"
        CANCELLED = "cancelled"

    project = models.ForeignKey(Project, models.CASCADE, related_name="payouts")
    channel = models.CharField(max_length=10, choices=Channel)
    state = models.CharField(max_length=10, choices=State)
    # What is confirmed: the payments and Prolific's fees on bonuses. Its fees on rewards came with the study.
    total = models.PositiveBigIntegerField(default=0)
    fees = models.PositiveBigIntegerField(default=0)
    created_at = models.DateTimeField(auto_now_add=True)
    confirmed_at = models.DateTimeField(null=True)
    confirmed_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["project"], condition=Q(state__in=["preparing", "ready"]), name="one_unconfirmed_payout"
            )
        ]

    def __str__(self) -> str:
        return f"Payout {self.pk}"


class Payment(models.Model):
    class Kind(models.TextChoices):
        # Approving a submission, which makes Prolific pay its fixed reward.
        REWARD = "reward"
        # Anything else, through Prolific or by the payout file.
        BONUS = "bonus"

    class State(models.TextChoices):
        PROPOSED = "proposed"
        QUEUED = "queued"
        # Written before the call that moves the money, and left if no clear reply came.
        UNKNOWN = "unknown"
        PAID = "paid"
        FAILED = "failed"

    # Money that may have left. It is never offered again.
    COMMITTED = (State.QUEUED, State.UNKNOWN, State.PAID)

    payout = models.ForeignKey(Payout, models.CASCADE, related_name="payments")
    worker = models.ForeignKey(Worker, models.CASCADE, related_name="payments")
    kind = models.CharField(max_length=10, choices=Kind)
    amount = models.PositiveBigIntegerField()
    state = models.CharField(max_length=10, choices=State, default=State.PROPOSED)
    # The worker's `earned` and `priced` that it settles. No correction of the rate reaches back before them.
    earned = models.PositiveBigIntegerField(default=0)
    priced = models.PositiveIntegerField(default=0)
    # Prolific's ids of the submission, and of the bulk payment that holds this bonus.
    submission = models.CharField(max_length=64, blank=True)
    batch = models.CharField(max_length=64, blank=True)
    error = models.TextField(blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["payout", "worker", "kind"], name="one_payment_per_payout"),
            models.UniqueConstraint(
                fields=["worker", "submission"],
                condition=Q(kind="reward", state__in=["queued", "unknown", "paid"]),
                name="one_reward_per_submission",
            ),
        ]

    def __str__(self) -> str:
        return f"Payment {self.pk}"
