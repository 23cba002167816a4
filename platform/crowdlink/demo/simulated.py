"""Simulated workers who take a project to its end, through the same claims and submissions as real ones."""

from collections.abc import Callable
from typing import Any

import numpy as np

from crowdlink.jobs import run_next
from crowdlink.pipeline.sweep import sweep
from labeling.crowd.joining import join
from labeling.hits.kinds import item_keys
from labeling.maths.arrays import Floats
from labeling.models import Assignment, Hit, Project
from labeling.worker.claims import claim
from labeling.worker.submissions import submit
from learning.inputs import Inputs
from learning.maths.simulation.crowds import Crowd
from learning.maths.simulation.rankings import RankingCrowd

Respond = Callable[[int, Assignment, list[str]], dict[str, Any]]
"""From a worker's number, their assignment and its keys, to what they submit."""


def grouping(inputs: Inputs, crowd: Crowd) -> Respond:
    def respond(worker: int, assignment: Assignment, keys: list[str]) -> dict[str, Any]:
        labels = crowd.answer(worker, inputs.codes[assignment.shown])
        return {"groups": [np.array(keys)[labels == label].tolist() for label in np.unique(labels)]}

    return respond


def ranking(appeal: Floats, crowd: RankingCrowd) -> Respond:
    """`appeal` is how good each item looks, by its number."""
    rng = np.random.default_rng(0)

    def respond(worker: int, assignment: Assignment, keys: list[str]) -> dict[str, Any]:
        corrects = assignment.hit.step == Hit.Step.ORDER
        ranks, ratings = crowd.answer(
            np.array([worker]), appeal[None, assignment.shown], rng, from_crowd_order=corrects
        )
        ranked = [keys[place] for place in np.argsort(ranks[0])]
        return {"ranking": ranked, "ratings": dict(zip(keys, ratings[0].tolist(), strict=True))}

    return respond


def catch_up() -> bool:
    """Do here what the job runner would. False if nothing was due."""
    sweep()
    worked = False
    while run_next():
        worked = True
    return worked


def work_through(project: Project, respond: Respond, crowd_size: int) -> None:
    """The workers take turns in changing order, until neither they nor the jobs have anything left to do."""
    workers = [join(project, f"simulated-{number + 1:02}", simulated=True)[0] for number in range(crowd_size)]
    rng, answered = np.random.default_rng(0), True
    while catch_up() or answered:
        answered = False
        project.refresh_from_db()
        for number in rng.permutation(crowd_size).tolist():
            worker = workers[number]
            worker.refresh_from_db()
            worker.project = project
            if isinstance(assignment := claim(worker), Assignment):
                submit(worker, assignment, respond(number, assignment, item_keys(project, assignment)))
                answered = True
    project.refresh_from_db()
