"""Why a project's work ended. It follows from the project's state, since any change to that would reopen it."""

from dataclasses import dataclass
from typing import Literal

from django.template.defaultfilters import pluralize

from crowdlink.pipeline.quality import EstimatedQuality
from labeling.crowd.language_models.alone import is_unchecked
from labeling.hits import budget
from labeling.models import Project


@dataclass(frozen=True)
class Ended:
    cause: Literal["closed", "budget", "target", "models_alone", "set_aside", "complete", "no_doubt"]
    message: str


def why_ended(project: Project, quality: EstimatedQuality, *, answers: int, set_aside: int) -> Ended | None:
    if project.state != Project.State.FINISHED:
        return None
    wanted = max(project.planned_answers, answers)
    given = f"{answers:,} answer{pluralize(answers)}"
    of_planned = given if project.is_adaptive or answers == wanted else f"{answers:,} of {wanted:,} answers"
    target = project.target_quality if project.is_adaptive else None
    if project.closed:
        return Ended("closed", f"An owner closed it after {of_planned}.")
    if target and (quality.middle or 0) >= target:
        return Ended("target", f"The estimated quality reached the target of {target:g}, after {given}.")
    if budget.remaining(project) == 0 and (project.is_adaptive or answers < wanted):
        return Ended("budget", f"The budget ran out after {of_planned}. Raise it to go on.")
    if set_aside and is_unchecked(project):
        return Ended("models_alone", f"Language models gave {given}. It opens again when a person comes to check them.")
    if set_aside:
        hits = f"{set_aside:,} HIT{pluralize(set_aside)}"
        return Ended("set_aside", f"It stopped after {of_planned}, with {hits} skipped or waiting for another worker.")
    if not project.is_adaptive:
        return Ended("complete", f"Every HIT has all its answers, {answers:,} in all.")
    short = f" The target of {target:g} was not reached." if target else ""
    return Ended("no_doubt", f"After {given}, no question was left that is worth its price.{short}")
