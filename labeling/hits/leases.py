"""A lease's time: renewing it, and ending it without an answer."""

from datetime import UTC, datetime, timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import Count, F, OuterRef, Q, QuerySet, Subquery
from django.db.models.lookups import IsNull
from django.utils import timezone

from labeling.hits import budget, slots
from labeling.models import Assignment, Hit, Project, Recruiter, Worker

Status = Assignment.Status
# A page that is left open renews its lease, but may not hold a slot for ever.
LONGEST_HOLD_IN_LEASES = 8
# How many leases one address must hold, and for how long, before `hoarded` looks at them.
HOARD, LARGE_HOARD = 3, 10
HOARDS_TRIED = 3
GRACE = timedelta(minutes=3)
# Long enough for a reload, which looks the same as closing the page.
AFTER_LEAVING = timedelta(minutes=1)


def lease_length() -> timedelta:
    return timedelta(seconds=settings.LEASE_SECONDS)


def leases_of(project: Project) -> QuerySet[Assignment]:
    # The bound holds for every lease. Without it SQLite walks all the project's answers, not the index of leases.
    return project.assignments.filter(status=Status.LEASED, expires_at__gt=datetime(2000, 1, 1, tzinfo=UTC))


def held_by(worker: Worker) -> Assignment | None:
    return next(iter(worker.assignments.filter(status=Status.LEASED).select_related("hit")), None)


def free_seat(worker: Worker) -> int:
    if not worker.is_model:
        return 0
    taken = set(worker.assignments.filter(status=Status.LEASED).values_list("seat", flat=True))
    return min(set(range(1, len(taken) + 2)) - taken)


def renew(assignment: Assignment, *, leaving: bool = False) -> datetime | None:
    """The lease's new end, or None if it has ended. An answer is welcome even then.

    Nearly every worker leaves with a HIT that they have not begun, and the project's end should not wait for it.
    """
    length = min(lease_length(), AFTER_LEAVING) if leaving else lease_length()
    last = assignment.leased_at + LONGEST_HOLD_IN_LEASES * lease_length()
    assignment.expires_at = min(timezone.now() + length, last)
    lease = Assignment.objects.filter(pk=assignment.pk, status=Status.LEASED)
    return assignment.expires_at if lease.update(expires_at=assignment.expires_at) else None


@transaction.atomic
def release(project: Project, assignment: Assignment, *, refund: bool = True) -> bool:
    """End a lease, and give back its slot and its share of the budget. False if it had ended already."""
    if not Assignment.objects.filter(pk=assignment.pk, status=Status.LEASED).update(status=Status.EXPIRED):
        return False
    if refund and budget.is_paid(assignment):
        budget.refund(project)
    slots.free(project, [assignment.hit_id])
    return True


def give_back(worker: Worker) -> None:
    while held := held_by(worker):
        release(worker.project, held)


def hoarded(worker: Worker) -> Assignment | None:
    """A lease that may be taken for this worker, who has nothing to do, from one person's many identities.

    It looks like that when several are held at one address by people who have never answered. If it is an
    office after all, little is lost: the answer is still kept and paid. Under a budget only the lease makes sure
    of that pay, so there it is safe until it has had its full length.
    """
    project = worker.project
    held, safe = leases_of(project).exclude(worker__address=""), Q(pk=None)
    if project.budget is not None and project.rate:
        paid = Q() if project.pay_open_link else ~Q(worker__recruiter=Recruiter.OPEN)
        safe = paid & Q(leased_at__gt=timezone.now() - lease_length())
    by_address = held.values_list("worker__address").annotate(count=Count("pk")).filter(count__gte=HOARD)
    for address, count in by_address.order_by("-count")[:HOARDS_TRIED]:
        untried, old = Q(worker__answers=F("worker__warm_ups")), Q(leased_at__lt=timezone.now() - GRACE)
        loose = untried | old if count >= LARGE_HOARD and address != worker.address else untried & old
        found = held.filter(loose, ~safe, of_use_to(worker), worker__address=address).select_related("hit")
        if lease := found.order_by("leased_at").first():
            return lease
    return None


def of_use_to(worker: Worker) -> Q:
    """Leases whose end would give this worker a slot, or the budget for one."""
    if budget.remaining(worker.project) == 0 and slots.has_next(worker):
        return ~Q(hit__purpose=Hit.Purpose.TUTORIAL) & Q(seat=0)
    # As in `slots`: with `~Exists`, or without `+ 0`, PostgreSQL may read all of the worker's answers.
    turns = Assignment.objects.filter(hit=OuterRef("hit")).alias(by=F("worker") + 0)
    dealt_with = turns.filter(by=worker.pk).exclude(status=Status.EXPIRED)
    return Q(IsNull(Subquery(dealt_with.values("pk")[:1]), True), hit__purpose=Hit.Purpose.WORK, hit__set_aside=False)


def expire(project: Project) -> int:
    """End the leases that have run out, and say how many there were."""
    overdue = leases_of(project).filter(expires_at__lte=timezone.now()).select_related("hit")
    return sum(release(project, assignment) for assignment in overdue)
