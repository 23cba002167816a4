"""The designs, which turn a project's items and answers into its next HITs."""

from labeling.hits.kinds import ENTITIES, RANKINGS, goal_of
from learning.designs.entities import plan_entities
from learning.designs.plan import Plan
from learning.designs.queries import plan_queries
from learning.inputs import Inputs


def next_plan(inputs: Inputs) -> Plan:
    return {ENTITIES: plan_entities, RANKINGS: plan_queries}[goal_of(inputs.project)](inputs)
