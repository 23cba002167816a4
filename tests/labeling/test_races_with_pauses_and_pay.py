"""Pauses and payouts that arrive together with other requests, each on its own connection."""

from decimal import Decimal
from functools import partial

import pytest

from labeling.errors import ConflictError
from labeling.models import Payout, Project, Worker
from labeling.pay import payouts
from labeling.pay.ledger import ledger
from labeling.quality.pausing import pause, reinstate
from tests.crowds import work
from tests.factories import make_open_project
from tests.labeling.test_races import at_once, crowd

pytestmark = pytest.mark.django_db(transaction=True)


def all_at_once(*actions):
    return at_once(lambda action: action(), actions)


@pytest.mark.parametrize("budget", [None, 1000])
def test_slots_counters_and_pay_stay_exact_while_workers_are_paused_and_reinstated(budget):
    project = make_open_project(hits=15, workers_per_hit=3, budget=budget, rate=Decimal("0.10"), pay_open_link=True)
    workers = crowd(project, 6)

    def change_my_mind(pk):
        for ruling in [pause, reinstate] * 3:
            ruling(Worker.objects.get(pk=pk))

    all_at_once(*(partial(work, worker) for worker in workers), *(partial(change_my_mind, w.pk) for w in workers[:3]))

    for hit in project.hits.all():
        assert hit.taken == hit.assignments.filter(status__in=["counted", "leased"]).count()
    for worker in project.workers.all():
        assert worker.counted == worker.assignments.filter(status="counted").count()
        assert worker.earned == 10 * worker.assignments.exclude(answer=None).count()


def test_two_owners_who_pay_at_once_pay_once():
    project = make_open_project(rate=Decimal("0.10"), pay_open_link=True)
    work(crowd(project, 1)[0])

    def pay():
        try:
            payout = payouts.prepare_payout(Project.objects.get(pk=project.pk), "file")
            payouts.confirm_payout(payout, payout.total, None)
        except ConflictError:
            pass

    all_at_once(*[pay] * 6)

    assert (ledger(project)[0].paid, Payout.objects.filter(state="confirmed").count()) == (30, 1)
