"""Whether a project is due for planning or for a run.

Each plan and each run notes the state of the project that it saw. Nothing is due while that still holds, so a
job that fails is not started again until something has changed.
"""

from datetime import timedelta
from math import ceil
from typing import Any

from django.conf import settings
from django.db.models import Q
from django.utils import timezone

from aggregation.models import Run
from labeling.crowd import myself
from labeling.crowd.language_models.steering import models_at_work
from labeling.hits import budget, leases, slots, supply
from labeling.hits.rounds import PLAN_JOB, is_spent
from labeling.models import Job, Project
from labeling.projects.life import LAUNCH_JOB, answer_count
from labeling.runtime import storage
from learning import forecasts

RUN_JOB = "run"
FIRST_RUN_SHARE = 1 / 5
RUN_GROWTH = 1.5
REST_FACTOR = 2
# The next round is planned when this share of the last is still unclaimed.
LOW_WATER = 1 / 4
# Between the runs of a project with a language model, as a multiple of the last one's length.
REST_AFTER_RUN = 5
# A program that launches right after its upload has no use for a forecast, and would have the table read twice at once.
REST_BEFORE_FORECAST, REST_PER_ITEM = timedelta(seconds=1), timedelta(milliseconds=0.1)

Seen = dict[str, Any]


def seen_by_run(project: Project) -> Seen:
    return {"answers": answer_count(project, "counted"), "revision": project.revision}


def is_current(run: Run, seen: Seen) -> bool:
    """Whether the run saw the project as `seen_by_run` has it now."""
    return (run.answers, run.revision) == (seen["answers"], seen["revision"])


def seen_by_plan(project: Project) -> Seen:
    asked = ["item_count", "workers_per_hit", "budget", "target_quality", "planning_done"]
    last_claim = project.assignments.order_by("-pk").values_list("pk", flat=True).first()
    progress = {"drained": drained(project), "last_claim": last_claim}
    return seen_by_run(project) | {name: getattr(project, name) for name in asked} | progress


def forecast_due(project: Project) -> bool:
    quiet_since = timezone.now() - REST_BEFORE_FORECAST - project.item_count * REST_PER_ITEM
    busy = project.jobs.filter(Q(state__in=Job.UNFINISHED) | Q(finished_at__gt=quiet_since))
    return forecasts.is_unread(project) and not busy.exists()


def drained(project: Project) -> bool:
    """No HIT is held, and none can be handed out."""
    available = not project.closed and _can_go_on(project) and supply.any_open(project)
    # In this order: a HIT that is claimed between the two questions shows as a lease.
    return not available and not leases.leases_of(project).exists()


def labeling_over(project: Project) -> bool:
    return (_no_more_hits(project) or not _can_go_on(project)) and drained(project)


def plan_due(project: Project) -> bool:
    if _no_more_hits(project):
        return False
    last = _last(project, PLAN_JOB, LAUNCH_JOB)
    if last is None:
        return True
    if last.state in Job.UNFINISHED or (before := _seen(last)) == (now := seen_by_plan(project)):
        return False
    if project.planned_items < project.item_count or project.workers.filter(idle_at__gt=last.created_at).exists():
        return True
    if "again_at" in last.result:
        # A claim alone is no news: it teaches nothing, and its worker has a HIT.
        news = any(before[name] != now[name] for name in now.keys() - {"answers", "last_claim"})
        return news or is_spent(last.result, now["answers"])
    enough = max(supply.active_workers(project).count(), int(LOW_WATER * last.result.get("open_hits", 0)))
    return not supply.any_open(project, beyond=enough)


def run_due(project: Project, *, at_the_end: bool) -> bool:
    last, now = _last(project, RUN_JOB), seen_by_run(project)
    if _own_run_due(project, last, now, at_the_end):
        return True
    if last is None:
        first = project.train_after or ceil(FIRST_RUN_SHARE * min(project.planned_answers, project.budget or 10**18))
        return at_the_end or now["answers"] >= max(first, 1) or storage.kept_files(project, "answers").exists()
    before = _seen(last)
    if last.state in Job.UNFINISHED or before == now:
        return False
    if at_the_end or now["answers"] >= max(RUN_GROWTH * before["answers"], project.train_after or 1):
        return True
    # A reviewer makes decisions in bursts, and each need not have a run of its own.
    rested = timezone.now() - timedelta(seconds=settings.PATIENCE_SECONDS / 4)
    ended = last.finished_at or last.created_at
    if now["revision"] != before["revision"]:
        return ended < rested
    # Beside a language model's many answers, the few from people would never amount to growth.
    has_model = project.workers.filter(is_model=True, counted__gt=0)
    return ended + REST_AFTER_RUN * (ended - last.created_at) < rested and has_model.exists()


def _can_go_on(project: Project) -> bool:
    """The budget binds people alone, so a language model may still have HITs to do or to come."""
    if budget.remaining(project) != 0:
        return True
    models = models_at_work(project).select_related("worker")
    return any(slots.has_next(model.worker) or not _no_more_hits(project) for model in models)


def is_watched(project: Project) -> bool:
    """Whether a requester is labeling. Each answer then has a run, and the methods are compared afterwards."""
    return myself.is_labeling(project) and not labeling_over(project)


def _own_run_due(project: Project, last: Job | None, now: Seen, at_the_end: bool) -> bool:
    own = project.workers.filter(requester=True)
    if last is None:
        return project.state != Project.State.DRAFT and own.exists()
    if last.finished_at is None:
        return False
    if last.params.get("interim") and (at_the_end or not is_watched(project)):
        return True
    # A large project's runs take a while, and must leave the machine to the planner for most of the time.
    rested = timezone.now() - last.finished_at >= timedelta(seconds=REST_FACTOR * last.params.get("seconds", 0))
    return rested and _seen(last) != now and own.filter(answered_at__gt=last.created_at).exists()


def _no_more_hits(project: Project) -> bool:
    return project.closed or (project.planning_done and project.planned_items == project.item_count)


def _last(project: Project, *kinds: str) -> Job | None:
    return project.jobs.filter(kind__in=kinds).order_by("pk").last()


def _seen(job: Job) -> Seen:
    return job.params.get("seen", {"answers": 0, "revision": -1})
