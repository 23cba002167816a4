"""Where a project stands, for the admin and REST."""

from dataclasses import dataclass

from aggregation.results import latest_run
from crowdlink.pipeline import due
from crowdlink.pipeline.ending import Ended, why_ended
from crowdlink.pipeline.quality import EstimatedQuality, latest_quality
from labeling.crowd.quality.pausing import held_workers
from labeling.errors import ConflictError
from labeling.hits import leases, supply
from labeling.models import Job, Project
from labeling.projects.life import answer_count
from labeling.runtime import storage
from labeling.runtime.jobs.queue import enqueue_once
from learning.costs import estimate

# Where the progress of an adaptive project stands once it has the answers that were estimated.
SHARE_AT_ESTIMATE = 0.9
MOST_NAMED = 10


@dataclass(frozen=True)
class Progress:
    answers: int
    """Answers that count."""
    planned: int
    """Answers asked for so far. The adaptive design adds to it round by round."""
    expected: int
    """Answers in all. Until the adaptive design has planned its last round, this is an estimate."""
    planning_done: bool
    """Whether the design will ask for no more than it has."""
    leases: int
    set_aside: int
    """HITs that workers skipped, or for which no further worker came."""
    share: float
    estimated_quality: float | None
    """The middle of `quality`, or null while the results are not checked."""
    quality: EstimatedQuality
    ended: Ended | None
    """Why the work ended, once the project has finished."""
    held: list[str]
    """Workers whose answers are implausible. They get no HITs, and do not count, until an owner reinstates them."""
    results_outdated: bool


def request_run(project: Project) -> Job:
    """Aggregate and train now, after any import that is under way."""
    has_answers = answer_count(project) or storage.kept_files(project, "answers").exists()
    if not (project.item_count or has_answers or project.jobs.filter(state__in=Job.UNFINISHED).exists()):
        raise ConflictError("There is nothing to work on yet. Upload items first.")
    return enqueue_once(due.RUN_JOB, project, lane=Job.Lane.SLOW)


def progress_of(project: Project) -> Progress:
    seen, run = due.seen_by_run(project), latest_run(project)
    planned = min(project.planned_answers, project.budget or project.planned_answers)
    estimated = estimate(project).answers if project.item_count and not project.planning_done else 0
    quality, set_aside = latest_quality(project, run), supply.set_aside_hits(project).count()
    return Progress(
        answers=seen["answers"],
        planned=planned,
        expected=max(planned, estimated),
        planning_done=project.planning_done,
        leases=leases.leases_of(project).count(),
        set_aside=set_aside,
        share=_share(project, seen["answers"], planned, estimated),
        estimated_quality=quality.middle,
        quality=quality,
        ended=why_ended(project, quality, answers=seen["answers"], set_aside=set_aside),
        held=list(held_workers(project).values_list("name", flat=True)[:MOST_NAMED]),
        results_outdated=run is not None and not due.is_current(run, seen),
    )


def _share(project: Project, answers: int, planned: int, estimated: int) -> float:
    """While rounds are still to come it depends on the answers alone, so that a new round never sets it back."""
    if project.state == Project.State.FINISHED:
        return 1.0
    if not (project.is_adaptive and estimated):
        return min(1.0, answers / max(planned, 1))
    if answers <= estimated:
        return SHARE_AT_ESTIMATE * answers / estimated
    return 1 - (1 - SHARE_AT_ESTIMATE) * estimated / answers
