"""The designs, which turn a project's items and answers into its next HITs."""

from learning.designs.entities import plan_entities
from learning.designs.plan import Plan
from learning.designs.queries import plan_queries
from learning.inputs import Inputs


def next_plan(inputs: Inputs) -> Plan:
    if inputs.project.is_ranking:
        return plan_queries(inputs)
    return plan_entities(inputs)
