"""The adaptive design for clustering: a round of the questions that are most worth an answer."""

from django.db.models import F, Q

from labeling.hits import leases, supply
from labeling.models import Hit
from learning.designs.plan import Plan, answers_affordable
from learning.inputs import Inputs
from learning.maths.planning import plan_round

HITS_PER_ACTIVE_WORKER = 2


def plan_adaptive(inputs: Inputs) -> Plan:
    project = inputs.project
    evidence = inputs.evidence
    # The HITs are read before the answers, so one that is answered meanwhile is not missed by both.
    work = supply.work_hits(project)
    leased = leases.leases_of(project).values("hit")
    pending = work.filter(Q(taken__lt=F("slots")) | Q(pk__in=leased), set_aside=False)
    pending_items = list(pending.values_list("items", flat=True))
    aside_items = list(supply.set_aside_hits(project).values_list("items", flat=True))
    round_ = plan_round(
        inputs.items,
        inputs.votes,
        evidence=evidence,
        pending=[inputs.codes[numbers] for numbers in pending_items],
        set_aside=[inputs.codes[numbers] for numbers in aside_items],
        hit_size=project.hit_size,
        workers_per_hit=project.workers_per_hit,
        budget=answers_affordable(project),
        target_quality=project.target_quality,
        constraints=inputs.constraints,
        least_hits=HITS_PER_ACTIVE_WORKER * max(2, supply.active_workers(project).count()),
        seed=project.seed,
    )
    made = [(inputs.numbers[hit].tolist(), int(slots)) for hit, slots in zip(round_.hits, round_.slots, strict=True)]
    return Plan(
        {Hit.Step.GROUP: made}, done=round_.done, estimated_quality=round_.estimated_quality, notes=round_.notes
    )
