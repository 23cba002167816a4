"""What a project says of its quality, of implausible workers, and of why its work ended."""

import numpy as np
import pytest

from aggregation.results import latest_run
from crowdlink.demo import simulated
from crowdlink.pipeline.status import progress_of, request_run
from labeling.crowd import joining
from labeling.crowd.quality.pausing import reinstate
from labeling.hits.kinds import item_keys
from labeling.models import Assignment
from labeling.projects import life
from labeling.worker.claims import claim
from labeling.worker.submissions import submit
from tests.crowdlink.pipeline.world import label, launched, people

pytestmark = pytest.mark.django_db


def settle():
    while simulated.catch_up():
        pass


def work(worker, groups_of, most=100):
    """Answer until there is nothing more, and say how many answers that was."""
    for given in range(most):
        settle()
        worker.refresh_from_db()
        worker.project.refresh_from_db()
        if not isinstance(turn := claim(worker), Assignment):
            return given
        keys, groups = np.array(item_keys(worker.project, turn)), np.array(groups_of(turn.shown))
        submit(worker, turn, {"groups": [keys[groups == group].tolist() for group in set(groups)]})
    settle()
    return most


def truthful(numbers):
    return [number // 2 for number in numbers]


def lumping(numbers):
    return [0] * len(numbers)


def progress(project):
    project.refresh_from_db()
    return progress_of(project)


def test_quality_is_not_checked_until_answers_support_a_range():
    project = launched(people(60), design="adaptive")
    request_run(project)
    settle()

    before = progress(project)
    assert (before.estimated_quality, before.quality.text) == (None, "not checked yet")
    assert before.quality.wanted == "10 answers from a person would check it."
    assert latest_run(project).summary["estimated_quality"] is None

    label(project, 1)

    after = progress(project).quality
    assert 0.5 < after.low <= after.middle <= after.high <= 1
    assert (after.wanted, after.middle) == ("", latest_run(project).summary["estimated_quality"])


def test_a_newer_run_takes_the_place_of_the_last_round():
    project = launched(people(60), design="adaptive")
    work(joining.join(project, "ann")[0], truthful, 3)
    project.runs.all().delete()
    project.rounds.update(answers=1, estimated_quality=0.5, quality={"low": 0.4, "middle": 0.5, "high": 0.6})
    assert progress(project).quality.text == "0.40 to 0.60"

    life.pause(project)
    request_run(project)
    settle()

    assert progress(project).estimated_quality == latest_run(project).summary["estimated_quality"] != 0.5


@pytest.mark.parametrize("design", ["adaptive", "random"])
def test_a_lone_lumper_is_held_and_neither_finishes_the_project_nor_spends_its_budget(design):
    project = launched(people(60), design=design, workers_per_hit=1, hits_per_item=1, budget=50)
    worker = joining.join(project, "lump")[0]

    given = work(worker, lumping)

    now = progress(project)
    assert (project.state, now.held, now.answers, now.estimated_quality) == ("open", ["lump"], 0, None)
    assert given <= 12
    assert "next to nothing in common" in worker.pause_reason

    reinstate(worker)
    work(worker, lumping, 2)
    assert (worker.paused, progress(project).held) == (False, [])


@pytest.mark.parametrize(
    ("settings", "cause", "words"),
    [
        ({"design": "random", "workers_per_hit": 1, "hits_per_item": 1, "budget": 4}, "budget", "4 of 12 answers"),
        ({"budget": 2}, "budget", "ran out after 2 answers"),
        ({"design": "random", "workers_per_hit": 1, "hits_per_item": 1}, "complete", "12 in all"),
        ({"target_quality": 0.5}, "target", "target of 0.5"),
        ({}, "no_doubt", "worth its price"),
    ],
)
def test_a_finished_project_says_why(settings, cause, words):
    project = launched(people(60), **{"design": "adaptive"} | settings)
    assert progress(project).ended is None

    work(joining.join(project, "ann")[0], truthful)

    ended = progress(project).ended
    assert ended.cause == cause
    assert words in ended.message


def test_a_closed_project_says_so():
    project = launched(people(20))
    life.close(project)
    settle()

    assert progress(project).ended.cause == "closed"
