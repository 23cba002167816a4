"""HITs for grouping: the engine's next round, given what the project has asked already."""

from django.db.models import F, Q

from labeling.hits import leases, supply
from labeling.models import Hit
from learning.designs.plan import Plan, answers_affordable
from learning.inputs import Inputs
from learning.maths.planning.rounds import Backlog

HITS_PER_ACTIVE_WORKER = 2


def plan_entities(inputs: Inputs) -> Plan:
    # The HITs are read before the answers, so one that is answered meanwhile is not missed by both.
    backlog = _backlog(inputs)
    round_ = inputs.workflow.next_round(backlog)
    made = [(inputs.numbers[hit].tolist(), int(slots)) for hit, slots in zip(round_.hits, round_.slots, strict=True)]
    quality = round_.estimate.quality if round_.estimate else None
    return Plan({Hit.Step.GROUP: made}, done=round_.done, estimated_quality=quality, notes=round_.notes)


def _backlog(inputs: Inputs) -> Backlog:
    project = inputs.project
    leased = leases.leases_of(project).values("hit")
    pending = supply.work_hits(project).filter(Q(taken__lt=F("slots")) | Q(pk__in=leased), set_aside=False)
    return Backlog(
        pending=[inputs.codes[numbers] for numbers in pending.values_list("items", flat=True)],
        set_aside=[inputs.codes[numbers] for numbers in supply.set_aside_hits(project).values_list("items", flat=True)],
        planned=inputs.numbers < project.planned_items,
        budget=answers_affordable(project),
        least_hits=HITS_PER_ACTIVE_WORKER * max(2, supply.active_workers(project).count()),
    )
