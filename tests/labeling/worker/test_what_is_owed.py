"""The budget is never exceeded, work within its lease is paid, and whatever is not paid is explained."""

from datetime import timedelta
from decimal import Decimal

import pytest
from django.utils import timezone

from labeling.crowd.quality.pausing import pause
from labeling.crowd.recruiting.entry import admit
from labeling.errors import ConflictError
from labeling.hits import leases
from labeling.models import Assignment, Project, Worker
from labeling.projects import life
from labeling.worker.claims import NoHit, claim
from labeling.worker.submissions import ANSWERED_BEFORE, skip, submit
from tests.crowds import lumper, work
from tests.factories import answer, ask, make_open_project, make_worker, payload_for

pytestmark = pytest.mark.django_db


def paying(**settings):
    return make_open_project(**{"hits": 6, "rate": Decimal("0.50"), "pay_open_link": True, **settings})


def as_read_now(worker):
    return Worker.objects.select_related("project").get(pk=worker.pk)


def hand_in(worker, turn):
    """What they are told, and what they have then earned."""
    turn.refresh_from_db()
    told = submit(as_read_now(worker), turn, payload_for(worker.project, turn))
    return told, as_read_now(worker).earned


def test_requests_that_read_the_project_before_its_first_budget_keep_to_it():
    project = paying()
    work(make_worker(project), hits=1)
    skipper, slow = make_worker(project), make_worker(project)
    held, lapsed = ask(skipper), ask(slow)
    leases.release(project, lapsed)
    skipper, slow, *claiming = map(as_read_now, [skipper, slow, *(make_worker(project) for _ in range(3))])

    life.update_project(project, budget=2)
    skip(skipper, held)
    given = [claim(worker) for worker in claiming]

    assert [isinstance(turn, Assignment) for turn in given] == [True, False, False]
    assert not answer(slow, lapsed).credited
    assert Project.objects.get().spent == 2


def test_skipped_hits_cannot_be_handed_in_after_the_project_is_closed():
    worker = make_worker(project := paying())
    skip(worker, skipped := ask(worker))
    life.close(project)

    with pytest.raises(ConflictError, match="You skipped"):
        hand_in(worker, skipped)

    assert (as_read_now(worker).earned, life.answer_count(project)) == (0, 0)


def test_of_many_lapsed_hits_only_the_last_two_earn_once_the_project_is_closed():
    worker, lapsed = make_worker(project := paying(workers_per_hit=1)), []
    for _ in range(4):
        lapsed.append(ask(worker))
        leases.release(project, lapsed[-1])
        ask(make_worker(project))
    life.close(project)

    told, earned = zip(*(hand_in(worker, turn) for turn in lapsed), strict=True)

    assert earned == (0, 0, 50, 100)
    assert told[0] == "Your answer is saved, but earns nothing. Its time had run out, and the project has ended."


def test_a_late_answer_after_the_budget_is_spent_is_told_why_it_earns_nothing():
    slow = make_worker(project := paying(budget=2))
    leases.release(project, lapsed := ask(slow))
    work(make_worker(project))

    told, earned = hand_in(slow, lapsed)

    assert (told.endswith("the budget is spent."), earned) == (True, 0)


def test_a_worker_who_is_paused_with_a_hit_in_hand_is_paid_though_others_spend_the_budget():
    worker = make_worker(project := paying(budget=2))
    held = ask(worker)
    pause(worker)

    assert len(work(make_worker(project))) == 1
    assert hand_in(worker, held) == ("", 50)
    assert (Project.objects.get().spent, project.hits.get(pk=held.hit_id).taken) == (2, 1)


def test_a_paid_lease_under_a_budget_is_taken_over_only_after_its_full_length():
    project = paying(budget=3)
    for _ in range(3):
        ask(admit(project, address="203.0.113.7")[0])
    waiting = make_worker(project)

    project.assignments.update(leased_at=timezone.now() - timedelta(minutes=14))
    assert ask(waiting) is NoHit.FINISHED
    project.assignments.update(leased_at=timezone.now() - timedelta(minutes=16))
    assert isinstance(ask(waiting), Assignment)


def test_another_answer_to_an_answered_task_is_told_that_the_first_stands():
    worker = make_worker(paying())
    turn = answer(worker)
    other = lumper(turn.shown, payload_for(worker.project, turn)["ranking"])

    assert (hand_in(worker, turn), submit(worker, turn, other)) == (("", 50), ANSWERED_BEFORE)
