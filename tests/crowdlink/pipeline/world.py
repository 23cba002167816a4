"""Small projects that simulated workers can take to their end."""

import numpy as np

from crowdlink.demo import simulated
from labeling.projects import life
from learning.inputs import Inputs
from tests.factories import add_items, make_project

GIVEN = ["Ada", "Boris", "Chidi", "Dana", "Emil", "Farah", "Gus", "Hana", "Ivo", "Jun"]
FAMILY = ["Okafor", "Lindqvist", "Marchetti", "Nakamura", "Petrov", "Quintero", "Rahman"]
TOWNS = ["Leeds", "Porto", "Graz", "Turku", "Lyon", "Gdansk"]


def people(count, first=0):
    """Two records for each person. The second has an initial, and every other one a later address."""
    rows = []
    for person in range(first, first + count):
        given, family, town = GIVEN[person % 10], FAMILY[person % 7], TOWNS[person % 6]
        later = TOWNS[(person + person % 2) % 6]
        rows.append({"id": f"a{person}", "name": f"{given} {family}", "town": town, "entity": f"p{person}"})
        rows.append({"id": f"b{person}", "name": f"{given[0]}. {family}", "town": later, "entity": f"p{person}"})
    return rows


class Oracle:
    """Simulated workers who are always right about `people`."""

    def __init__(self, project):
        self.inputs = Inputs(project)
        self.truth = np.array([id_[1:] for id_ in self.inputs.items.ids])

    def answer(self, worker, codes):
        return self.truth[codes]


def launched(rows, **settings):
    project = make_project(**{"train_after": 10_000, **settings})
    add_items(project, rows)
    life.request_launch(project)
    simulated.catch_up()
    project.refresh_from_db()
    return project


def label(project, crowd_size):
    oracle = Oracle(project)
    simulated.work_through(project, simulated.grouping(oracle.inputs, oracle), crowd_size)
