"""Making HITs, and changing how many answers they want."""

import json
from collections.abc import Iterable, Sequence
from datetime import timedelta

from django.conf import settings
from django.db.models import Exists, F, OuterRef, Q, QuerySet, Sum
from django.db.models.expressions import RawSQL
from django.db.models.functions import Coalesce, Greatest
from django.utils import timezone

from labeling.bulk import batches, insert_rows
from labeling.leases import leases_of
from labeling.models import Assignment, Hit, Project, Worker
from labeling.models.crowd import SERVICES
from labeling.models.hits import HAS_FREE_SLOT

SKIPS_TO_SET_ASIDE = 3
# A recruiting service goes on sending people, and a study that is stopped cannot start again.
SERVICE_PATIENCE_FACTOR = 180


def work_hits(project: Project) -> QuerySet[Hit]:
    return project.hits.filter(purpose=Hit.Purpose.WORK)


def open_hits(project: Project) -> QuerySet[Hit]:
    return project.hits.filter(HAS_FREE_SLOT)


def any_open(project: Project, beyond: int = 0) -> bool:
    """Whether more than this many HITs have a free slot. Without the order, PostgreSQL may read every HIT."""
    return bool(open_hits(project).order_by(RawSQL("id + 0", ())).values_list("pk")[beyond : beyond + 1])


def set_aside_hits(project: Project) -> QuerySet[Hit]:
    return project.hits.filter(set_aside=True)


def free_slots(project: Project) -> int:
    return open_hits(project).aggregate(free=Sum(F("slots") - F("taken")))["free"] or 0


def active_workers(project: Project) -> QuerySet[Worker]:
    """Those who have answered, or asked for work, in the last few minutes."""
    since = timezone.now() - timedelta(minutes=5)
    return project.workers.filter(Q(answered_at__gt=since) | Q(idle_at__gt=since), paused=False)


def create_hits(project: Project, step: str, hits: Iterable[tuple[Sequence[int], int]]) -> None:
    """Add HITs, each given as its item numbers and its slots. They are handed out in this order."""
    columns = ["project_id", "step", "purpose", "items", "slots", "taken", "skips", "set_aside"]
    purpose = Hit.Purpose.WORK.value
    for batch in batches(hits):
        rows = [(project.pk, str(step), purpose, json.dumps(items), slots, 0, 0, False) for items, slots in batch]
        insert_rows(Hit, columns, rows)
        _add_planned(project, sum(slots for _, slots in batch))


def apply_overlap(project: Project) -> None:
    """Bring the slots into line with R. Answers and leases beyond a lowered R keep their slots."""
    hits = work_hits(project)
    if project.is_adaptive:
        hits = hits.filter(slots__gt=project.workers_per_hit)
    hits.update(slots=Greatest("taken", project.workers_per_hit))
    total = work_hits(project).aggregate(total=Sum("slots"))["total"] or 0
    Project.objects.filter(pk=project.pk).update(planned_answers=total)


def add_slots(project: Project, more: dict[int, int]) -> None:
    """Ask for this many more answers to each of these HITs, given by id."""
    _add_planned(project, sum(more.values()))
    for count in set(more.values()):
        for pks in batches(pk for pk in more if more[pk] == count):
            Hit.objects.filter(pk__in=pks).update(slots=F("slots") + count)


def set_aside_stranded(project: Project) -> None:
    """Stop waiting for a worker who does not exist.

    If somebody ran out of HITs, and nobody has answered or held one for a while, then the HITs that this
    worker has dealt with and that want another answer are set aside. Launching again brings them back.
    """
    patience = settings.PATIENCE_SECONDS * (SERVICE_PATIENCE_FACTOR if project.recruiter in SERVICES else 1)
    since = timezone.now() - timedelta(seconds=patience)
    at_work = leases_of(project)
    if at_work.exists() or project.workers.filter(Q(answered_at__gt=since) | Q(joined_at__gt=since)).exists():
        return
    still_idle = Q(idle_at__gte=Coalesce("answered_at", "joined_at"), paused=False)
    if idle := project.workers.filter(still_idle).order_by("idle_at").last():
        dealt_with = idle.assignments.exclude(status=Assignment.Status.EXPIRED).filter(hit=OuterRef("pk"))
        stranded = open_hits(project).filter(Exists(dealt_with))
        if stranded.exists():
            stranded.update(set_aside=True)


def bring_back_stranded(project: Project) -> None:
    # Otherwise the next sweep would find the same idle worker, and give up again.
    project.workers.update(idle_at=None)
    set_aside_hits(project).filter(skips__lt=SKIPS_TO_SET_ASIDE).update(set_aside=False)


def _add_planned(project: Project, slots: int) -> None:
    Project.objects.filter(pk=project.pk).update(planned_answers=F("planned_answers") + slots)
