"""The estimate of quality, as the admin and REST give it."""

from dataclasses import dataclass
from datetime import timedelta

from aggregation.maths.ranges import NOT_CHECKED, Range
from aggregation.models import Run
from labeling.models import Project
from labeling.runtime.protocol import Json

NO_ANSWERS = "Answers from a person would check it."


@dataclass(frozen=True)
class EstimatedQuality:
    text: str
    """The range in words, or "not checked yet"."""
    low: float | None = None
    middle: float | None = None
    high: float | None = None
    wanted: str = ""
    """What would check the results, while nothing has."""


def quality_of(run: Run) -> EstimatedQuality:
    summary = run.summary
    return _quality(summary.get("quality", {}), summary.get("estimated_quality"), summary.get("answers", run.answers))


def latest_quality(project: Project, run: Run | None) -> EstimatedQuality:
    """Of the last round or of the run, whichever read the answers later."""
    last = project.rounds.order_by("pk").last()
    if run and run.published_at:
        began = run.published_at - timedelta(seconds=run.summary.get("seconds", 0))
        if last is None or last.created_at <= began or last.answers == run.answers:
            return quality_of(run)
    return _quality(last.quality, last.estimated_quality, last.answers) if last else _quality({}, None, 0)


def _quality(stored: Json, middle: float | None, answers: int) -> EstimatedQuality:
    if middle is None or not (answers or stored):
        return EstimatedQuality(NOT_CHECKED, wanted=stored.get("wanted", NO_ANSWERS))
    if not stored:
        # Rankings have one figure, and so have the runs of the first release.
        return EstimatedQuality(f"about {middle:.2f}", middle=middle)
    return EstimatedQuality(str(Range(**stored)), **stored)
