"""A lease's time: renewing it, and ending it without an answer."""

from datetime import datetime, timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from labeling import budget, slots
from labeling.models import Assignment, Project, Worker

Status = Assignment.Status
# A page that is left open renews its lease, but may not hold a slot for ever.
LONGEST_HOLD_IN_LEASES = 8


def lease_length() -> timedelta:
    return timedelta(seconds=settings.LEASE_SECONDS)


def leases_of(project: Project) -> QuerySet[Assignment]:
    return project.assignments.filter(status=Status.LEASED)


def held_by(worker: Worker) -> Assignment | None:
    return next(iter(worker.assignments.filter(status=Status.LEASED).select_related("hit")), None)


def renew(assignment: Assignment) -> datetime | None:
    """The lease's new end, or None if it has ended. An answer is welcome even then."""
    last = assignment.leased_at + LONGEST_HOLD_IN_LEASES * lease_length()
    assignment.expires_at = min(timezone.now() + lease_length(), last)
    lease = Assignment.objects.filter(pk=assignment.pk, status=Status.LEASED)
    return assignment.expires_at if lease.update(expires_at=assignment.expires_at) else None


@transaction.atomic
def release(project: Project, assignment: Assignment, status: str = Status.EXPIRED) -> bool:
    """End a lease, and give back its slot and its share of the budget. False if it had ended already."""
    if not Assignment.objects.filter(pk=assignment.pk, status=Status.LEASED).update(status=status):
        return False
    if budget.is_paid(assignment.hit):
        budget.refund(project)
    slots.free(project, [assignment.hit_id])
    return True


def expire(project: Project) -> int:
    """End the leases that have run out, and say how many there were."""
    overdue = leases_of(project).filter(expires_at__lte=timezone.now()).select_related("hit")
    return sum(release(project, assignment) for assignment in overdue)
