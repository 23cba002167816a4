"""How the labeling is going. Each figure comes from counters or a bounded sample, so it is as quick at any size."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from statistics import median
from typing import cast

from django.db.models import Count, F, Q, QuerySet, Sum
from django.utils import timezone

from labeling.models import Assignment, Project, Worker

RECENT = timedelta(minutes=15)
PACE_SAMPLE = 200
CURVE_SAMPLE = 3000
CURVE_POINTS = 100


@dataclass(frozen=True)
class Crowd:
    workers: int
    active: int
    paused: int
    simulated: int
    answers: int
    # Those of the answers that were late, excluded, or to HITs with known answers.
    uncounted: int
    # The workers who have an answer that counts, and the simulated ones among them.
    contributors: int
    simulated_contributors: int
    # Answers that count and came from language models.
    model_answers: int


@dataclass(frozen=True)
class Pace:
    # None while nobody is working.
    answers_per_hour: float | None
    # The median, or None before the first answer.
    seconds_per_answer: float | None

    def time_for(self, answers: int) -> timedelta | None:
        return timedelta(hours=answers / self.answers_per_hour) if self.answers_per_hour else None


def crowd_of(project: Project) -> Crowd:
    counts = project.workers.aggregate(
        workers_=Count("pk"),
        active=Count("pk", filter=Q(answered_at__gt=timezone.now() - RECENT)),
        paused_=Count("pk", filter=Q(paused=True)),
        simulated_=Count("pk", filter=Q(simulated=True)),
        answers_=Sum("answers", default=0),
        uncounted=Sum(F("answers") - F("counted"), default=0),
        contributors=Count("pk", filter=Q(counted__gt=0)),
        simulated_contributors=Count("pk", filter=Q(counted__gt=0, simulated=True)),
        model_answers=Sum("counted", filter=Q(is_model=True), default=0),
    )
    # An aggregate may not share its name with a field.
    return Crowd(**{name.removesuffix("_"): count for name, count in counts.items()})


def pace_of(source: Project | Worker) -> Pace:
    """From the latest answers of a project, or of one worker."""
    latest = source.assignments.order_by("-pk").values_list("leased_at", "answered_at")[:PACE_SAMPLE]
    turns = [(start, end) for start, end in latest if end]
    now = timezone.now()
    recent = [start for start, end in turns if end > now - RECENT]
    hours = max((now - min(recent, default=now)).total_seconds(), 1) / 3600
    return Pace(
        answers_per_hour=len(recent) / hours if recent else None,
        seconds_per_answer=median((end - start).total_seconds() for start, end in turns) if turns else None,
    )


def answers_over_time(project: Project, total: int) -> list[tuple[datetime, int]]:
    """How many of the `total` answers had come by each moment. Past `CURVE_SAMPLE`, it is drawn from a sample."""
    answers = project.assignments.exclude(answered_at=None)
    sample = _evenly_spaced(answers) if total > CURVE_SAMPLE else answers
    times = sorted(cast(list[datetime], sample.values_list("answered_at", flat=True)))
    if not times:
        return []
    places = sorted({0, *(step * (len(times) - 1) // CURVE_POINTS for step in range(CURVE_POINTS + 1))})
    return [(times[place], round(total * (place + 1) / len(times))) for place in places]


def latest_answers(worker: Worker, count: int = 20) -> QuerySet[Assignment]:
    return worker.assignments.exclude(answered_at=None).select_related("hit").order_by("-pk")[:count]


def _evenly_spaced(answers: QuerySet[Assignment]) -> QuerySet[Assignment]:
    ids = answers.order_by("pk").values_list("pk", flat=True)
    first, last = ids.first() or 0, ids.last() or 0
    return answers.filter(pk__in=[*range(first, last, (last - first) // CURVE_SAMPLE + 1), last])
