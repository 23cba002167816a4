"""The job that flags and pauses workers as their answers arrive."""

import time
from collections.abc import Callable
from datetime import timedelta
from functools import lru_cache

import polars as pl
from django.utils import timezone

from aggregation.maths.screening import SCREENING_GROWTH, Screening, screen_groupings, screen_rankings
from aggregation.screening import sample
from crowdlink.pipeline.holding import hold_implausible
from labeling.crowd.quality.pausing import pause_on_evidence
from labeling.hits.kinds import ENTITIES, RANKINGS, Goal, goal_of
from labeling.models import Job, Project, Worker
from labeling.runtime import storage
from labeling.runtime.jobs.attempts import Attempt, job_handler
from learning.inputs import Inputs
from learning.maths.plausibility import SMALL_CROWD

SCREEN_JOB = "screen"
# Screening rests this many times as long as it took: a twentieth of a core at most, and less on a busy machine.
REST_FACTOR = 20
LONGEST_REST_SECONDS = 120


def screening_due(project: Project) -> bool:
    if project.state != Project.State.OPEN or not sample.workers_due(project).exists():
        return False
    last = project.jobs.filter(kind=SCREEN_JOB).order_by("pk").last()
    if last is None or last.finished_at is None:
        return last is None
    rest = min(REST_FACTOR * last.result.get("seconds", LONGEST_REST_SECONDS), LONGEST_REST_SECONDS)
    return last.finished_at + timedelta(seconds=rest) <= timezone.now()


@job_handler(SCREEN_JOB)
def screen(attempt: Attempt) -> None:
    project, began = attempt.project, time.monotonic()
    due = list(sample.workers_due(project)[: sample.WORKERS_AT_ONCE])
    screening = _judge(project, sample.sample_answers(project, due))
    verdicts = {int(verdict.worker): verdict for verdict in screening.verdicts}
    for worker in project.workers.filter(pk__in=[pk for pk in verdicts if verdicts[pk].pause], paused=False):
        verdict = verdicts[worker.pk]
        with attempt.holding():
            paused = pause_on_evidence(worker, verdict.reason)
            _flag(worker, [*([] if paused else [verdict.reason]), *verdict.flags])
    # The adaptive design looks for them itself, before each round.
    if not project.is_adaptive and project.workers.filter(counted__gt=0).count() <= SMALL_CROWD:
        hold_implausible(attempt, Inputs(project))
    with attempt.publishing():
        for worker in due:
            if (found := verdicts.get(worker.pk)) and not found.pause:
                _flag(worker, list(found.flags))
            Worker.objects.filter(pk=worker.pk).update(
                screen_at=worker.answers + max(1, worker.answers // SCREENING_GROWTH)
            )
        project.jobs.filter(kind=SCREEN_JOB, pk__lt=attempt.job.pk).exclude(state__in=Job.UNFINISHED).delete()
        attempt.result = {"seconds": time.monotonic() - began, "notes": list(screening.notes)}


def _judge(project: Project, answers: pl.DataFrame) -> Screening:
    gold = sample.gold_answers(project)
    paused = [str(pk) for pk in project.workers.filter(paused=True, auto_paused=True).values_list("pk", flat=True)]
    judges: dict[Goal, Callable[[], Screening]] = {
        ENTITIES: lambda: screen_groupings(answers, gold=gold, hints=_hints(project, answers), paused=paused),
        RANKINGS: lambda: screen_rankings(answers, gold=gold, paused=paused),
    }
    return judges[goal_of(project)]()


def _flag(worker: Worker, flags: list[str]) -> None:
    if flags != worker.flags:
        Worker.objects.filter(pk=worker.pk).update(flags=flags)


def _hints(project: Project, answers: pl.DataFrame) -> pl.DataFrame | None:
    """What the items' content says of the sample's pairs. Adaptive HITs hardly overlap, so they need this."""
    stored = storage.kept_files(project, "evidence").last() if project.is_adaptive else None
    if stored is None:
        return None
    items = answers["item"].unique().cast(pl.UInt32).implode()
    hints = _all_hints(project.key, stored.name).filter(pl.all_horizontal(pl.col("left", "right").is_in(items)))
    return hints.cast({"left": pl.String, "right": pl.String})


@lru_cache(maxsize=4)
def _all_hints(project_key: str, basis: str) -> pl.DataFrame:
    """Reading them takes every item, so they are kept until their `basis` changes."""
    inputs = Inputs(Project.objects.get(key=project_key))
    return inputs.workflow.hints(pl.Series(inputs.numbers, dtype=pl.UInt32))
