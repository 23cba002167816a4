"""An audit's HITs. Each takes one answer, and has a slot only while that is taken, so no other worker finds it free."""

from collections.abc import Sequence

from django.db.models import Exists, OuterRef, QuerySet

from labeling.hits import slots
from labeling.models import Assignment, Audit, Hit, Worker

Status = Assignment.Status


def create(audit: Audit, hits: Sequence[Sequence[int]]) -> None:
    kind = {"step": Hit.Step.GROUP, "purpose": Hit.Purpose.AUDIT, "audit": audit.number, "slots": 0}
    Hit.objects.bulk_create(Hit(project=audit.project, items=list(items), **kind) for items in hits)


def take_next(audit: Audit, worker: Worker) -> Hit | None:
    dealt_with = worker.assignments.filter(hit=OuterRef("pk")).exclude(status=Status.EXPIRED)
    return next(filter(slots.take, audit.hits.filter(~Exists(dealt_with), taken=0).order_by("pk")), None)


def awaited(audit: Audit) -> QuerySet[Hit]:
    """The HITs that somebody holds, or that nobody has answered or skipped."""
    turns = Assignment.objects.filter(hit=OuterRef("pk"))
    dealt_with = turns.filter(status__in=[Status.COUNTED, Status.SKIPPED])
    return audit.hits.filter(~Exists(dealt_with) | Exists(turns.filter(status=Status.LEASED)))
