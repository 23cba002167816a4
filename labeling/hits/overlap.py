"""Bringing the HITs' slots into line with R. Answers and leases beyond a lowered R keep their slots."""

from django.db.models import QuerySet
from django.db.models.functions import Greatest

from labeling.hits.supply import recount_planned, work_hits
from labeling.models import Hit, Project
from labeling.runtime.bulk import BATCH_ROWS, batches, giving_way
from labeling.runtime.jobs.attempts import Attempt, job_handler
from labeling.runtime.jobs.queue import enqueue_once

OVERLAP_JOB = "change-overlap"


def apply_overlap(project: Project, *, later: bool = False) -> None:
    """Call this under the project's lock. A large project is left to a job, so that no worker waits for it."""
    if work_hits(project)[0 if later else BATCH_ROWS :].exists():
        enqueue_once(OVERLAP_JOB, project)
    else:
        _set_slots(project, work_hits(project))
        recount_planned(project)


@job_handler(OVERLAP_JOB)
def change_in_batches(attempt: Attempt) -> None:
    project, row = attempt.project, Project.objects.filter(pk=attempt.project.pk)
    pks = list(work_hits(project).order_by("pk").values_list("pk", flat=True))
    for done, batch in enumerate(batches(pks, BATCH_ROWS)):
        with giving_way(), attempt.holding():
            project.refresh_from_db(from_queryset=row.select_for_update(no_key=True))
            _set_slots(project, work_hits(project).filter(pk__range=(batch[0], batch[-1])))
        attempt.progress(done * BATCH_ROWS / len(pks), "")
    recount_planned(project)


def _set_slots(project: Project, hits: QuerySet[Hit]) -> None:
    if project.is_adaptive:
        hits = hits.filter(slots__gt=project.workers_per_hit)
    hits.update(slots=Greatest("taken", project.workers_per_hit))
