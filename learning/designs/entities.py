"""HITs for grouping: the engine's next round, given what the project has asked already."""

from dataclasses import replace

import numpy as np
from django.db.models import F, Q

from labeling.crowd.pay.earnings import is_paid
from labeling.hits import leases, supply
from labeling.models import Hit, Project
from labeling.projects.life import answer_count
from learning.designs.for_models import ModelRound, has_models, model_answers, plan_for_models
from learning.designs.plan import Plan, answers_affordable
from learning.inputs import Inputs
from learning.maths.planning.pace import answers_until_next, room_for
from learning.maths.planning.rounds import Backlog, Round

PAID_ARRIVALS = 100
"""Paid workers come in a rush, and leave if there is nothing to do. This many are expected at the launch."""


def plan_entities(inputs: Inputs) -> Plan:
    project = inputs.project
    # The HITs are read before the answers, so one that is answered meanwhile is not missed by both.
    mixed, unclaimed = has_models(project), supply.unclaimed_hits(project)
    unclaimed = unclaimed.exclude(audience=Hit.Audience.MODELS) if mixed else unclaimed
    replaced = dict(unclaimed.values_list("pk", "items")) if project.is_adaptive else {}
    answers = answer_count(project, "counted")
    by_people = answers - model_answers(project)
    backlog = _backlog(inputs, set(replaced), room_for(by_people, _crowd(project, by_people)))
    models = plan_for_models(inputs) if mixed else ModelRound([], 0, goes_first=False)
    if models.goes_first:
        round_ = Round([], np.zeros(0, int), done=False)
    else:
        round_ = inputs.workflow.next_round(replace(backlog, pending=[*backlog.pending, *models.hits]))
    made = [(inputs.numbers[hit].tolist(), int(slots)) for hit, slots in zip(round_.hits, round_.slots, strict=True)]
    return Plan(
        {Hit.Step.GROUP: made},
        for_models={Hit.Step.GROUP: [(inputs.numbers[hit].tolist(), 1) for hit in models.hits]} if mixed else None,
        replaced=replaced,
        again_at=answers + models.awaited + answers_until_next(len(made)) if project.is_adaptive else None,
        done=round_.done,
        estimated_quality=round_.estimate.quality if round_.estimate else None,
        quality=round_.estimate.summary() if round_.estimate else {},
        notes=round_.notes,
    )


def _crowd(project: Project, answers: int) -> int:
    expected = PAID_ARRIVALS if not answers and is_paid(project, project.recruiter) else 0
    return max(expected, supply.active_workers(project).count())


def _backlog(inputs: Inputs, replaced: set[int], room: int) -> Backlog:
    project = inputs.project
    leased = leases.leases_of(project).values("hit")
    pending = supply.work_hits(project).filter(Q(taken__lt=F("slots")) | Q(pk__in=leased), set_aside=False)
    affordable = answers_affordable(project)
    return Backlog(
        pending=[inputs.codes_of(numbers) for pk, numbers in pending.values_list("pk", "items") if pk not in replaced],
        set_aside=[
            inputs.codes_of(numbers) for numbers in supply.set_aside_hits(project).values_list("items", flat=True)
        ],
        planned=inputs.numbers < project.planned_items,
        settled=inputs.numbers < project.settled_items if project.settled_items else None,
        budget=affordable if affordable is None else affordable + len(replaced),
        room=room,
    )
