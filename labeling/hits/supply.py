"""Making HITs, and changing how many answers they want."""

import json
from collections.abc import Iterable, Sequence
from datetime import timedelta

from django.db.models import Exists, F, OuterRef, Q, QuerySet, Sum
from django.db.models.expressions import RawSQL
from django.db.models.functions import Greatest
from django.utils import timezone

from labeling.models import Assignment, Hit, Project, Worker
from labeling.models.hits import HAS_FREE_SLOT
from labeling.runtime.bulk import batches, delete_in_batches, insert_rows

SKIPS_TO_SET_ASIDE = 3


def work_hits(project: Project) -> QuerySet[Hit]:
    return project.hits.filter(purpose=Hit.Purpose.WORK)


def open_hits(project: Project) -> QuerySet[Hit]:
    return project.hits.filter(HAS_FREE_SLOT)


def unclaimed_hits(project: Project) -> QuerySet[Hit]:
    """Those that nobody holds, has answered or has skipped. One that was skipped stays, or it would be planned anew."""
    skipped = Assignment.objects.filter(hit=OuterRef("pk"), status=Assignment.Status.SKIPPED)
    return open_hits(project).filter(~Exists(skipped), taken=0)


def any_open(project: Project, beyond: int = 0) -> bool:
    """Whether more than this many HITs have a free slot. Without the order, PostgreSQL may read every HIT."""
    return bool(open_hits(project).order_by(RawSQL("id + 0", ())).values_list("pk")[beyond : beyond + 1])


def set_aside_hits(project: Project) -> QuerySet[Hit]:
    return project.hits.filter(set_aside=True)


def free_slots(project: Project) -> int:
    """Those that people may take."""
    return (
        open_hits(project).exclude(audience=Hit.Audience.MODELS).aggregate(free=Sum(F("slots") - F("taken")))["free"]
        or 0
    )


def active_workers(project: Project) -> QuerySet[Worker]:
    """The people who have joined, answered or asked for work in the last few minutes."""
    since = timezone.now() - timedelta(minutes=5)
    lately = Q(answered_at__gt=since) | Q(idle_at__gt=since) | Q(joined_at__gt=since)
    return project.workers.filter(lately, paused=False, finished_at=None, is_model=False)


def create_hits(
    project: Project, step: str, hits: Iterable[tuple[Sequence[int], int]], audience: str = Hit.Audience.ANYONE
) -> None:
    """Add HITs, each given as its item numbers and its slots. They are handed out in this order."""
    columns = ["project_id", "step", "purpose", "audience", "items", "slots", "taken", "skips", "set_aside"]
    alike = (project.pk, str(step), Hit.Purpose.WORK.value, str(audience))
    for batch in batches(hits):
        rows = [(*alike, json.dumps(items), slots, 0, 0, False) for items, slots in batch]
        insert_rows(Hit, columns, rows)
        _add_planned(project, sum(slots for _, slots in batch))


def clear_draft(project: Project) -> None:
    """Remove the HITs that an unfinished launch has left."""
    if project.state == Project.State.DRAFT:
        delete_in_batches(work_hits(project).filter(project__state=Project.State.DRAFT, assignments=None))
        recount_planned(project)


def withdraw(project: Project, pks: list[int]) -> list[int]:
    """Take back those of these HITs that are still unclaimed, and return the ids of the others.

    One that somebody once held is kept with no slot, since their answer may yet come or count again.
    """
    claimed: list[int] = []
    for batch in batches(pks):
        hits = Hit.objects.filter(pk__in=batch)
        _add_planned(project, -unclaimed_hits(project).filter(pk__in=batch).update(slots=0))
        claimed += hits.exclude(slots=0).values_list("pk", flat=True)
        hits.filter(~Exists(Assignment.objects.filter(hit=OuterRef("pk"))), slots=0).delete()
    return claimed


def add_slots(project: Project, more: dict[int, int]) -> None:
    """Ask for this many more answers to each of these HITs, given by id."""
    _add_planned(project, sum(more.values()))
    for count in set(more.values()):
        for pks in batches(pk for pk in more if more[pk] == count):
            Hit.objects.filter(pk__in=pks).update(slots=F("slots") + count)


def drop_free_slots(project: Project, pks: list[int]) -> None:
    """Ask for no more answers to these HITs than they have, or than somebody is at work on."""
    for batch in batches(pks):
        Hit.objects.filter(pk__in=batch).update(slots=F("taken"))
    if pks:
        recount_planned(project)


def recount_planned(project: Project) -> None:
    total = work_hits(project).aggregate(total=Sum("slots"))["total"] or 0
    Project.objects.filter(pk=project.pk).update(planned_answers=total)


def _add_planned(project: Project, slots: int) -> None:
    Project.objects.filter(pk=project.pk).update(planned_answers=Greatest(F("planned_answers") + slots, 0))
