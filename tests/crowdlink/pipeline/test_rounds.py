from decimal import Decimal

import pytest

from crowdlink.demo import simulated
from crowdlink.pipeline import planning
from labeling.crowd.quality.pausing import pause, reinstate
from labeling.hits import leases, supply
from labeling.hits.kinds import item_keys
from labeling.models import Assignment, Job
from labeling.worker.submissions import submit
from learning.maths.planning.pace import LEAST_ROOM, without_repeats
from tests.crowdlink.pipeline.world import launched, people
from tests.crowds import honest, work
from tests.factories import ask, make_worker, run_jobs

pytestmark = pytest.mark.django_db


@pytest.fixture
def project():
    return launched(people(70), design="adaptive", hit_size=4)


def waiting(project):
    return set(supply.open_hits(project).values_list("pk", flat=True))


def test_one_answer_replaces_the_waiting_hits_with_no_sweep(project, client):
    def call(name, **body):
        headers = {"Authorization": f"Bearer {token}"}
        return client.post(f"{project.worker_path}{name}/", body, "application/json", headers=headers).json()

    first, token = waiting(project), ""
    token = call("join")["token"]
    task = call("next")
    call("submit", assignment=task["assignment"], groups=[[item["key"]] for item in task["items"]])
    run_jobs()

    project.refresh_from_db()
    assert len(first) == len(waiting(project)) == LEAST_ROOM
    assert not first & waiting(project)
    assert project.hits.count() == project.planned_answers == 1 + LEAST_ROOM


def test_a_worker_who_runs_out_asks_for_one_round(project):
    worker = make_worker(project)

    assert len(work(worker)) == LEAST_ROOM
    ask(worker)

    assert project.jobs.filter(kind="plan", state=Job.State.QUEUED).count() == 1
    run_jobs()
    assert work(worker, hits=1)


def test_hits_that_are_claimed_while_a_round_is_planned_are_not_made_again(project, monkeypatch):
    def slowly(inputs):
        made = next_plan(inputs)
        monkeypatch.undo()
        held.append(ask(make_worker(project)))
        return made

    held, next_plan = [], planning.next_plan
    before = sorted(project.hits.values_list("items", flat=True))
    monkeypatch.setattr(planning, "next_plan", slowly)

    planning.enqueue_once("plan", project)
    run_jobs()

    assert sorted(project.hits.values_list("items", flat=True)) == before
    assert held[0].hit_id not in waiting(project)


def test_each_claimed_hit_stands_in_for_the_likest_or_else_the_last():
    new = [[1, 2, 3], [4, 5, 6], [7, 8, 9], [10, 11, 12]]

    assert without_repeats(new, [[5, 6, 7], [20, 21]]) == [0, 2]
    assert without_repeats(new[:1], [[1], [2]]) == []


def test_an_answer_to_a_hit_that_was_withdrawn_still_counts(project):
    late = ask(worker := make_worker(project))
    leases.give_back(worker)
    assert supply.withdraw(project, [late.hit_id]) == []
    assert late.hit_id not in waiting(project)

    submit(worker, late, honest(late.shown, item_keys(project, late)))

    late.refresh_from_db()
    assert late.status == "counted"


def test_a_paused_workers_hits_are_withdrawn_and_count_again_if_they_are_let_back(project):
    answered = work(worker := make_worker(project), hits=2)
    pause(worker)
    assert not waiting(project) & {turn.hit_id for turn in answered}
    simulated.catch_up()

    reinstate(worker)

    assert list(worker.assignments.values_list("status", flat=True)) == ["counted"] * 2


@pytest.mark.parametrize("paid", [True, False])
def test_a_hundred_arrivals_at_the_launch_all_get_a_hit(paid):
    rows = [row | {"block": f"shop {shop}", "id": f"{row['id']}-{shop}"} for shop in range(150) for row in people(4)]
    pay = {"rate": Decimal("0.10"), "pay_open_link": True} if paid else {}
    project = launched(rows, design="adaptive", **pay)
    workers = [make_worker(project) for _ in range(100)]

    at_once = [isinstance(ask(worker), Assignment) for worker in workers]
    run_jobs()

    assert all(at_once) == paid
    assert len({ask(worker).hit_id for worker in workers}) == 100
