from datetime import timedelta

import numpy as np
import pytest
from django.utils import timezone

from aggregation.results import latest_run, result_table
from crowdlink.demo import simulated
from labeling.crowd.myself import own_link
from labeling.models import Assignment
from labeling.worker.claims import NoHit
from learning.maths.simulation.rankings import RankingCrowd
from tests.crowdlink.pipeline.world import launched
from tests.crowds import backwards, honest, work
from tests.factories import ask, make_worker

pytestmark = pytest.mark.django_db


def queries(count):
    return [{"query": f"query {n}", "candidate": f"name {n} {k}"} for n in range(count) for k in range(5)]


def crowd_of(noises):
    return RankingCrowd(np.array(["attentive"] * len(noises)), np.array(noises), *np.zeros((2, len(noises))))


def test_the_better_workers_give_most_of_the_answers():
    project = launched(queries(40), kind="rank5", design="adaptive", workers_per_hit=5, auto_pause=False)
    appeal = np.random.default_rng(0).normal(size=200)

    simulated.work_through(project, simulated.ranking(appeal, crowd_of([0.4] * 6 + [2.0] * 4)), 10)

    workers = list(project.workers.order_by("name"))
    assert project.state == "finished"
    assert all(worker.in_reserve for worker in workers[6:])
    assert np.mean([worker.answers for worker in workers[6:]]) < 0.8 * np.mean([w.answers for w in workers[:6]])


def test_a_worker_in_reserve_waits_only_while_better_ones_are_at_work():
    project = launched(queries(5), kind="rank5", design="adaptive")
    for _ in range(3):
        work(make_worker(project), hits=1)
    weak = make_worker(project)
    project.workers.filter(pk=weak.pk).update(in_reserve=True)
    assert ask(weak) is NoHit.WAIT

    project.workers.update(answered_at=timezone.now() - timedelta(hours=1))

    assert isinstance(ask(weak), Assignment)


def test_the_requesters_order_outweighs_the_crowds_and_ends_the_asking():
    project = launched(queries(3), kind="rank5", design="adaptive", workers_per_hit=30)
    work(make_worker(project), honest)
    own_link(project, project.memberships.get().user)

    work(project.workers.get(requester=True), backwards)
    while simulated.catch_up():
        pass

    project.refresh_from_db()
    ranked = result_table(latest_run(project), "rankings")["candidate"].to_list()
    assert (project.state, project.planned_answers) == ("finished", 6)
    assert ranked == [f"name {n} {k}" for n in range(3) for k in reversed(range(5))]
