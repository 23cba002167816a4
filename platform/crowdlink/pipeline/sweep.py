"""The periodic look at the projects that are under way. It is safe to run in several processes at once."""

import logging
import time
from collections.abc import Callable
from functools import lru_cache, partial

from django.db import transaction
from django.db.models import Exists, F, IntegerField, OuterRef, Q, QuerySet
from django.db.models.fields.json import KT
from django.db.models.functions import Cast
from django.utils import timezone

from aggregation.models import Run
from aggregation.results import is_being_compared, latest_run
from aggregation.screening.checks import remake_checks, stale_request
from crowdlink.auditing.results import settle_audits
from crowdlink.integrations.webhooks import announce_finished
from crowdlink.pipeline import due
from crowdlink.pipeline.attention import projects_to_look_at
from crowdlink.pipeline.screening import SCREEN_JOB, screening_due
from crowdlink.pipeline.status import request_run
from labeling.crowd.language_models.alone import end_without_people, nobody_came
from labeling.crowd.recruiting.studies import steer_studies
from labeling.hits import leases
from labeling.hits.kinds import ENTITIES, KINDS
from labeling.hits.rounds import PLAN_JOB
from labeling.hits.stranded import set_aside_stranded, stop_waiting_for_replacements
from labeling.models import Job, Project, StoredFile, Worker
from labeling.projects import life
from labeling.projects.searching import queue_indexing
from labeling.runtime import storage
from labeling.runtime.jobs import recovery
from labeling.runtime.jobs.queue import enqueue, send_ready
from labeling.worker.model_jobs import models_due, queue_work
from learning.forecasts import FORECAST_JOB, request_forecast

log = logging.getLogger(__name__)

State = Project.State
SWEEP_SECONDS = 1.0


def plan_ahead(project: Project) -> None:
    if project.state != State.OPEN:
        return
    if project.is_adaptive:
        set_aside_stranded(project)
    _when(project, lambda: due.plan_due(project), lambda: enqueue(PLAN_JOB, project))


def employ_models(project: Project) -> None:
    _when(project, lambda: bool(models_due(project)), lambda: queue_work(project))
    _when(project, lambda: nobody_came(project) and not due.plan_due(project), lambda: end_without_people(project))


def refresh_checks(project: Project) -> None:
    _when(project, lambda: stale_request(project) is not None, lambda: remake_checks(project))


def screen_workers(project: Project) -> None:
    _when(project, lambda: screening_due(project), lambda: enqueue(SCREEN_JOB, project, serial=False))


def run_when_due(project: Project) -> None:
    over = project.state == State.FINISHED or (project.state == State.OPEN and due.labeling_over(project))
    _when(project, lambda: due.run_due(project, at_the_end=over), lambda: request_run(project))


def finish(project: Project) -> None:
    def is_over() -> bool:
        if project.state != State.OPEN or not due.labeling_over(project):
            return False
        run = latest_run(project)
        busy = project.jobs.filter(Q(lane=Job.Lane.QUICK) | Q(kind=due.RUN_JOB), state__in=Job.UNFINISHED).exists()
        if busy or run is None:
            return False
        return due.is_current(run, due.seen_by_run(project)) and not is_being_compared(run)

    def mark_finished() -> None:
        project.state, project.finished_at = State.FINISHED, timezone.now()
        project.save(update_fields=["state", "finished_at"])
        log.info("Project %s is finished.", project.pk)
        announce_finished(project)

    _when(project, is_over, mark_finished)


# Done every second for each project in which something happens: keep them cheap, and leave real work to a job.
STEPS: list[Callable[[Project], object]] = [
    leases.expire,
    stop_waiting_for_replacements,
    refresh_checks,
    screen_workers,
    plan_ahead,
    employ_models,
    run_when_due,
    finish,
]
# Done once an hour.
CHORES: list[Callable[[], object]] = [storage.delete_abandoned, lambda: queue_indexing(Project.objects.all())]


def sweep() -> None:
    chosen = projects_to_look_at(swept_at=recovery.record_pulse())
    recovery.requeue_stale()
    if chosen:
        _look_at(chosen)
    settle_audits()
    steer_studies()
    send_ready()
    _do_chores(hour=int(time.time() // 3600))


def _look_at(chosen: set[int]) -> None:
    for project in _under_way().filter(pk__in=chosen):
        for step in STEPS:
            try:
                step(project)
            except Exception:
                log.exception("The sweep could not %s for project %s.", step.__name__, project.pk)
    for draft in _unread_drafts().filter(pk__in=chosen):
        _when(draft, partial(due.forecast_due, draft), partial(request_forecast, draft))
    queue_indexing(Project.objects.filter(pk__in=chosen))


def _under_way() -> QuerySet[Project]:
    """Open and paused projects, and others whose results are out of date."""
    runs = Run.objects.filter(project=OuterRef("pk")).exclude(version=None)
    imported = StoredFile.objects.filter(project=OuterRef("pk"), holds="answers", kept=True)
    outdated = (Exists(runs) | Exists(imported)) & ~Exists(runs.filter(revision=OuterRef("revision")))
    late = Worker.objects.filter(project=OuterRef("pk"), answered_at__gt=F("project__finished_at"), audit=None)
    return Project.objects.filter(Q(state__in=[State.OPEN, State.PAUSED]) | outdated | Exists(late), deleted=False)


def _unread_drafts() -> QuerySet[Project]:
    forecasts = Job.objects.annotate(saw=Cast(KT("params__revision"), IntegerField())).filter(kind=FORECAST_JOB)
    read = forecasts.filter(project=OuterRef("pk"), saw=OuterRef("revision"))
    kinds = [name for name, kind in KINDS.items() if kind.goal is ENTITIES]
    return Project.objects.filter(~Exists(read), state=State.DRAFT, kind__in=kinds, deleted=False, item_count__gt=1)


def _when(project: Project, condition: Callable[[], bool], act: Callable[[], object]) -> None:
    """Act if the condition holds. It is asked again under the project's lock, which most sweeps never take."""
    if condition():
        with transaction.atomic():
            life.lock(project)
            if condition():
                act()


@lru_cache(maxsize=1)
def _do_chores(hour: int) -> None:
    for chore in CHORES:
        chore()
