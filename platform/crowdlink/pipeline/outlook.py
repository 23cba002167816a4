"""What the rest of a project will take, and what its answers have bought so far."""

from dataclasses import dataclass
from datetime import timedelta

from crowdlink.pipeline.status import Progress
from labeling.crowd.pay.earnings import cents
from labeling.hits import budget
from labeling.models import Project
from labeling.projects.dashboard import Pace

MOST_ROUNDS = 200


@dataclass(frozen=True)
class Outlook:
    answers_left: int
    time_left: timedelta | None
    budget_left: int | None
    cents_left: int


def outlook_of(project: Project, progress: Progress, pace: Pace) -> Outlook:
    over = project.closed or project.state == Project.State.FINISHED
    left = 0 if over else max(progress.expected - progress.answers, 0)
    unspent = budget.remaining(project)
    return Outlook(left, pace.time_for(left), unspent, (left if unspent is None else unspent) * cents(project.rate))


def quality_by_answers(project: Project) -> list[tuple[int, float]]:
    """The estimated quality at each number of answers, from the adaptive design's rounds and from the runs."""
    rounds = list(project.rounds.order_by("pk").values_list("answers", "estimated_quality"))
    runs = project.runs.exclude(version=None).values_list("answers", "summary__estimated_quality")
    if rounds:
        # A run part-way judges only the queries that have answers, and so is on another scale than the rounds.
        runs = runs.filter(answers__gte=rounds[-1][0])
    known = {answers: quality for answers, quality in [*rounds, *runs.order_by("pk")] if quality is not None}
    points = sorted(known.items())
    return [*points[: -1 : len(points) // MOST_ROUNDS + 1], *points[-1:]]
