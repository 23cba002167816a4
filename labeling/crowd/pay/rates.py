"""Setting the pay, and what it comes to."""

from typing import Any

from labeling.crowd.pay.earnings import cents
from labeling.crowd.pay.repricing import UNPRICED, reprice
from labeling.crowd.recruiting.studies import live_studies
from labeling.errors import ConflictError
from labeling.models import Project, Study
from labeling.projects import life
from labeling.projects.dashboard import pace_of

PAY_FIELDS = ("rate", "currency", "covered_hits", "pay_open_link")
# Anything quicker is a program, whose pace says nothing of what a person would earn.
QUICKEST_PERSON_SECONDS = 1


def update_pay(project: Project, *, earlier_work: str = UNPRICED, **settings: Any) -> None:
    """A new rate holds for answers from now on, and for the earlier work that is named."""
    project.refresh_from_db()
    changed = {name for name, value in settings.items() if getattr(project, name) != value}
    if changed - {"pay_open_link"} and live_studies(project).exists():
        raise ConflictError("Prolific's workers were promised this pay. Stop the study before you change it.")
    if "currency" in changed and project.workers.filter(earned__gt=0).exists():
        raise ConflictError(f"Workers have earned {project.currency}, so the currency can no longer change.")
    if "currency" in changed and project.studies.filter(state=Study.State.DRAFT).exists():
        raise ConflictError(f"The draft on Prolific pays in {project.currency}. Discard it first.")
    life.update_project(project, **settings)
    reprice(project, earlier_work)


def seconds_per_hit(project: Project) -> float | None:
    """The median of the latest answers. None until people have answered."""
    seconds = pace_of(project).seconds_per_answer
    return seconds if seconds and seconds >= QUICKEST_PERSON_SECONDS else None


def hourly_rate(project: Project, seconds: float) -> int:
    return round(cents(project.rate) * 3600 / seconds)
