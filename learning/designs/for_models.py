"""The part of a round that goes to a project's language models."""

from dataclasses import dataclass

from django.db.models import Sum

from labeling.crowd.language_models.steering import models_at_work
from labeling.hits import leases, supply
from labeling.maths.arrays import Ints
from labeling.models import Assignment, Hit, Project
from learning.engine.model_rounds import model_hits
from learning.inputs import Inputs
from learning.maths.planning.rounds import Backlog

HEAD_START = 100
"""People wait until the models have done their part, or have given this many answers."""


@dataclass(frozen=True)
class ModelRound:
    hits: list[Ints]
    awaited: int
    """The answers that models still owe, these HITs' too."""
    goes_first: bool


def has_models(project: Project) -> bool:
    return project.is_adaptive and models_at_work(project).exists()


def model_answers(project: Project) -> int:
    return project.workers.filter(is_model=True).aggregate(given=Sum("counted", default=0))["given"]


def plan_for_models(inputs: Inputs) -> ModelRound:
    """A round is planned only when the last is over, so that no call is spent on a HIT that was replaced."""
    project = inputs.project
    awaited = supply.open_hits(project).filter(audience=Hit.Audience.MODELS).count()
    awaited += leases.leases_of(project).exclude(seat=0).count()
    hits: list[Ints] = []
    if not awaited:
        failed = Assignment.objects.filter(
            worker__in=project.workers.filter(is_model=True), status=Assignment.Status.SKIPPED
        )
        codes = (inputs.codes_of(numbers) for numbers in failed.values_list("shown", flat=True))
        hits = model_hits(inputs.workflow, Backlog(set_aside=[hit[hit >= 0] for hit in codes]))
    awaited += len(hits)
    return ModelRound(hits, awaited, awaited > 0 and model_answers(project) < HEAD_START)
