"""Making HITs, and changing how many answers they want."""

import json
from collections.abc import Iterable, Sequence

from django.db.models import F, QuerySet, Sum
from django.db.models.functions import Greatest

from labeling.bulk import batches, insert_rows
from labeling.models import Hit, Project
from labeling.models.hits import HAS_FREE_SLOT


def work_hits(project: Project) -> QuerySet[Hit]:
    return project.hits.filter(purpose=Hit.Purpose.WORK)


def open_hits(project: Project) -> QuerySet[Hit]:
    return project.hits.filter(HAS_FREE_SLOT)


def create_hits(project: Project, step: str, hits: Iterable[tuple[Sequence[int], int]]) -> None:
    """Add HITs, each given as its item numbers and its slots. They are handed out in this order."""
    columns = ["project_id", "step", "purpose", "items", "slots", "taken", "skips", "set_aside"]
    purpose = Hit.Purpose.WORK.value
    for batch in batches(hits):
        rows = [
            (project.pk, str(step), purpose, json.dumps(items), slots, 0, 0, False) for items, slots in batch
        ]
        insert_rows(Hit, columns, rows)
        added = sum(slots for _, slots in batch)
        Project.objects.filter(pk=project.pk).update(planned_answers=F("planned_answers") + added)


def apply_overlap(project: Project) -> None:
    """Bring the slots into line with R. Answers and leases beyond a lowered R keep their slots."""
    hits = work_hits(project)
    if project.is_adaptive:
        hits = hits.filter(slots__gt=project.workers_per_hit)
    hits.update(slots=Greatest("taken", project.workers_per_hit))
    recount_planned(project)


def withdraw(project: Project, hits: QuerySet[Hit]) -> None:
    """Stop asking for more answers to these HITs."""
    if hits.update(slots=F("taken")):
        recount_planned(project)


def recount_planned(project: Project) -> None:
    total = work_hits(project).aggregate(total=Sum("slots"))["total"] or 0
    Project.objects.filter(pk=project.pk).update(planned_answers=total)
