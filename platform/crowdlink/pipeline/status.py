"""Where a project stands and what it will cost, for the admin and REST."""

from dataclasses import dataclass

from django.db.models import Count

from aggregation.results import latest_run
from crowdlink.pipeline import due
from labeling import hits, leases, storage
from labeling.errors import ConflictError
from labeling.jobs.queue import enqueue_once
from labeling.kinds import KINDS
from labeling.maths.design import hit_count
from labeling.models import Hit, Item, Job, Project
from labeling.projects import answer_count


@dataclass(frozen=True)
class Progress:
    answers: int
    """Answers that count."""
    planned: int
    """Answers asked for so far. The adaptive design adds to it round by round."""
    leases: int
    set_aside: int
    """HITs that workers skipped, or for which no further worker came."""
    share: float
    estimated_quality: float | None
    results_outdated: bool


@dataclass(frozen=True)
class Estimate:
    hits: int
    answers: int
    low: int
    high: int
    """The range of the answers, which is exact for the random design."""


def request_run(project: Project) -> Job:
    """Aggregate and train now, after any import that is under way."""
    has_answers = answer_count(project) or storage.kept_files(project, "answers").exists()
    if not (project.item_count or has_answers or project.jobs.filter(state__in=Job.UNFINISHED).exists()):
        raise ConflictError("There is nothing to work on yet. Upload items first.")
    return enqueue_once(due.RUN_JOB, project, lane=Job.Lane.SLOW)


def progress_of(project: Project) -> Progress:
    seen, run = due.seen_by_run(project), latest_run(project)
    planned = min(project.planned_answers, project.budget or project.planned_answers)
    finished = project.state == Project.State.FINISHED
    last_round = project.rounds.order_by("pk").last()
    quality = last_round.estimated_quality if last_round else run and run.summary.get("estimated_quality")
    return Progress(
        answers=seen["answers"],
        planned=planned,
        leases=leases.leases_of(project).count(),
        set_aside=hits.set_aside_hits(project).count(),
        share=1.0 if finished else min(1.0, seen["answers"] / max(planned, 1)),
        estimated_quality=quality,
        results_outdated=run is not None and (run.answers, run.revision) != (seen["answers"], seen["revision"]),
    )


def estimate(project: Project) -> Estimate:
    """The HITs and answers that the project's settings imply, saved or not."""
    sizes = list(Item.visible(project).values("block").annotate(size=Count("pk")).values_list("size", flat=True))
    overlap = project.workers_per_hit
    if project.is_ranking:
        step = KINDS[project.kind].first_step(project)
        ordered = sum(size > 1 for size in sizes)
        count = ordered if step == Hit.Step.RANK else len(sizes) + (ordered if step == Hit.Step.RATE else 0)
        least = min(3, overlap) if project.is_adaptive else overlap
        answers = [
            count * least,
            count * min(overlap, max(least, 12) if project.is_adaptive else overlap),
            count * overlap,
        ]
    elif project.is_adaptive:
        # Imported here, since the planner brings scikit-learn and SciPy, which slow the web server's start.
        from learning.maths.planning import estimate_cost

        cost = estimate_cost(sum(size for size in sizes if size > 1), hit_size=project.hit_size)
        count, answers = cost.expected, [cost.low, cost.expected, cost.high]
    else:
        count = sum(hit_count(size, project.hit_size, project.hits_per_item) for size in sizes)
        answers = [count * overlap] * 3
    low, expected, high = (min(number, project.budget or number) for number in answers)
    return Estimate(count, expected, low, high)
