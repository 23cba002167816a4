"""Pauses, payouts and deletions that arrive together with other requests, each on its own connection."""

import threading
import time
from decimal import Decimal
from functools import partial

import pytest

from crowdlink.lifecycle.deletion import delete_project
from labeling.crowd.pay import payouts
from labeling.crowd.pay.ledger import ledger
from labeling.crowd.quality.pausing import pause, reinstate
from labeling.errors import ConflictError
from labeling.models import Payout, Project, Worker
from labeling.projects import life
from labeling.runtime.jobs.attempts import claim_job
from labeling.runtime.jobs.queue import enqueue
from tests.crowds import work
from tests.factories import make_open_project
from tests.labeling.worker.test_races import at_once, crowd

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


def overlapping(first, second):
    """Run `second` while `first` is at the point where it calls the function that it is given."""
    reached = threading.Event()

    def linger():
        reached.set()
        time.sleep(0.5)

    all_at_once(partial(first, linger), lambda: reached.wait(30) and second())


def test_cancelling_a_payout_that_is_being_confirmed_does_not_empty_it(monkeypatch):
    project = make_open_project(rate=Decimal("0.10"), pay_open_link=True)
    work(crowd(project, 1)[0])
    payout, save = payouts.prepare_payout(project, "file"), Payout.save

    def confirm(linger):
        monkeypatch.setattr(Payout, "save", lambda row: (linger(), save(row)))
        payouts.confirm_payout(payout, 30, None)

    overlapping(confirm, lambda: payouts.cancel_unconfirmed(Project.objects.get()))

    assert (Payout.objects.get().state, ledger(project)[0].paid) == ("confirmed", 30)


def test_deleting_a_project_does_not_deadlock_with_a_job_that_is_publishing():
    attempt = claim_job(enqueue("plan", make_open_project()).pk)

    def publish(linger):
        with attempt.publishing():
            linger()
            life.lock(attempt.project)

    overlapping(publish, lambda: delete_project(Project.objects.get()))

    assert not Project.objects.exists()
