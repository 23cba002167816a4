from datetime import timedelta

import pytest
from django.utils import timezone

from labeling.crowd.pay import payouts
from labeling.crowd.pay.ledger import ledger
from labeling.crowd.quality.pausing import pause
from labeling.crowd.recruiting.ending import ending
from labeling.crowd.recruiting.prolific import Prolific
from labeling.crowd.recruiting.studies import stop_study
from labeling.errors import ConflictError
from tests.crowds import participant, published_study, work
from tests.factories import run_jobs
from tests.prolific_mock import DAY

pytestmark = pytest.mark.django_db


@pytest.fixture
def study(prolific):
    return published_study()


def worked(prolific, study, hits, status="AWAITING REVIEW"):
    worker = participant(prolific, study)
    work(worker, hits=hits)
    prolific.hand_in(worker.submission, ending(worker).completion_code)
    prolific.submissions[worker.submission]["status"] = status
    return worker


def prepared(study):
    payout = payouts.prepare_payout(study.project, "prolific")
    run_jobs()
    payout.refresh_from_db()
    return payout


def pay(study):
    payout = prepared(study)
    payouts.confirm_payout(payout, payout.total, None)
    run_jobs()
    return payout


def nothing_more_is_offered(study):
    return "Nothing can be paid" in payouts.job_of(prepared(study)).error


def test_the_reward_covers_two_hits_and_the_rest_is_bonus_over_several_pages(prolific, study):
    workers = [worked(prolific, study, hits) for hits in (0, 1, 2, 3, 7)]
    pause(workers[3])
    prolific.fail("submissions/", 429, times=2)

    payout = prepared(study)
    assert (payout.total, payout.fees, prolific.received) == (5 * 50 + 150 + 50, 50, {})
    payouts.confirm_payout(payout, payout.total, None)
    payouts.confirm_payout(payout, payout.total, None)
    run_jobs()

    assert [prolific.received[worker.name] for worker in workers] == [50, 50, 50, 75, 175]
    assert [line.owed for line in ledger(study.project)] == [0] * 5
    assert nothing_more_is_offered(study)


def test_finished_here_is_not_submitted_there(prolific, study):
    worker = worked(prolific, study, 8, status="ACTIVE")
    assert nothing_more_is_offered(study)

    prolific.hand_in(worker.submission, study.completion_code)
    payout = pay(study)

    assert prolific.received == {worker.name: 200}
    assert set(payout.payments.values_list("worker", "submission")) == {(worker.pk, worker.submission)}


@pytest.mark.parametrize(
    ("status", "sent"),
    [("RETURNED", 75), ("SCREENED OUT", 75), ("APPROVED", 25), ("PARTIALLY APPROVED", 25), ("REJECTED", 0)],
)
def test_work_is_paid_as_a_bonus_when_no_approval_of_ours_will_cover_it(prolific, study, status, sent):
    worker = worked(prolific, study, 3, status)
    worked(prolific, study, 2)

    pay(study)

    assert prolific.received[worker.name] == sent
    assert nothing_more_is_offered(study)


def test_a_bonus_call_that_times_out_is_never_sent_again(prolific, study):
    worker = worked(prolific, study, 4)
    prolific.fail("/pay/", "hang")

    payout = pay(study)
    study.project.jobs.filter(kind=payouts.SEND_JOB).update(state="queued")
    run_jobs()

    assert dict(payout.payments.values_list("kind", "state")) == {"reward": "paid", "bonus": "unknown"}
    assert nothing_more_is_offered(study)
    payouts.settle(payout, paid=True)
    assert nothing_more_is_offered(study)
    assert prolific.received == {worker.name: 100}


def test_a_job_that_dies_just_after_paying_does_not_pay_when_it_is_retried(prolific, study, monkeypatch):
    worker, pay_bonuses = worked(prolific, study, 4), Prolific.pay_bonuses

    def pay_and_die(api, batch):
        pay_bonuses(api, batch)
        raise MemoryError

    monkeypatch.setattr(Prolific, "pay_bonuses", pay_and_die)
    payout = pay(study)
    study.project.jobs.update(not_before=timezone.now())
    run_jobs()

    job = payouts.job_of(payout)
    assert (job.state, job.attempts, prolific.received) == ("done", 2, {worker.name: 100})


def test_a_bonus_of_unknown_fate_is_offered_again_only_when_the_requester_finds_it_unpaid(prolific, study):
    worker = worked(prolific, study, 4)
    prolific.fail("/pay/", 502)
    payout = pay(study)
    assert nothing_more_is_offered(study)

    payouts.settle(payout, paid=False)
    pay(study)

    assert prolific.received == {worker.name: 100}


def test_a_refused_bonus_waits_for_a_new_confirmation(prolific, study):
    worker = worked(prolific, study, 4)
    prolific.fail("/pay/", 429)

    pay(study)
    assert (prolific.received[worker.name], ledger(study.project)[0].owed) == (50, 50)

    pay(study)
    assert prolific.received[worker.name] == 100


@pytest.mark.parametrize(("fault", "state"), [("hang", "paid"), (500, "failed")])
def test_a_doubtful_approval_is_settled_by_looking(prolific, study, fault, state):
    worker = worked(prolific, study, 2)
    prolific.fail("transition", fault)

    assert pay(study).payments.get().state == state
    if state == "failed":
        pay(study)

    assert prolific.received == {worker.name: 50}


def test_bonuses_that_prolific_reads_in_another_unit_are_not_offered(prolific, study, monkeypatch):
    worked(prolific, study, 4)
    set_up = Prolific.set_up_bonuses
    monkeypatch.setattr(Prolific, "set_up_bonuses", lambda *args: set_up(*args) | {"amount": 5000})

    payout = prepared(study)

    assert "another amount" in payouts.job_of(payout).error
    with pytest.raises(ConflictError, match="not ready"):
        payouts.confirm_payout(payout, payout.total, None)


def timed_out(prolific, study, hits):
    worker = worked(prolific, study, hits, "ACTIVE")
    prolific.wait(DAY)
    return worker


def test_someone_who_timed_out_and_then_hands_in_is_paid_once(prolific, study):
    worker = timed_out(prolific, study, 3)
    pay(study)
    assert (prolific.received[worker.name], ledger(study.project)[0].held_back) == (25, 50)

    prolific.hand_in(worker.submission, study.completion_code)
    prolific.wait(22 * DAY)

    assert nothing_more_is_offered(study)
    assert prolific.received == {worker.name: 75}


def test_someone_who_timed_out_for_good_is_paid_once_the_study_has_ended_and_a_day_has_passed(prolific, study):
    worker = timed_out(prolific, study, 1)
    stop_study(study)
    assert nothing_more_is_offered(study)
    study.workers.update(answered_at=timezone.now() - timedelta(hours=25))

    pay(study)
    assert (prolific.received, ledger(study.project)[0].overpaid) == ({worker.name: 25}, 0)

    prolific.hand_in(worker.submission, study.completion_code)
    prepared(study)
    assert ledger(study.project)[0].overpaid == 25


def test_a_reward_raised_on_prolifics_site_is_taken_off_the_bonus(prolific, study):
    early = worked(prolific, study, 2)
    pay(study)
    late = worked(prolific, study, 7)

    prolific.raise_reward(study.external_id, 100)
    pay(study)

    assert prolific.received == {early.name: 100, late.name: 175}
    assert [(line.owed, line.overpaid) for line in ledger(study.project)] == [(0, 0)] * 2


@pytest.mark.parametrize("change", ["raise", "hand in"])
def test_a_change_on_prolific_between_preparing_and_confirming_pays_nothing_twice(prolific, study, change):
    worker = worked(prolific, study, 7, {"raise": "AWAITING REVIEW", "hand in": "RETURNED"}[change])
    payout = prepared(study)
    if change == "raise":
        prolific.raise_reward(study.external_id, 100)
    else:
        prolific.hand_in(worker.submission, study.completion_code)

    payouts.confirm_payout(payout, payout.total, None)
    run_jobs()
    assert prolific.received == {}

    pay(study)
    assert prolific.received == {worker.name: 175}


@pytest.mark.parametrize("call", ["studies/", "submissions/", "transition", "bonus-payments", "/pay/"])
def test_whichever_reply_is_lost_everyone_ends_with_exactly_their_due(prolific, study, call):
    workers = [worked(prolific, study, hits) for hits in (1, 4)]
    prolific.fail(call, "lose")

    for _ in range(3):
        if (payout := prepared(study)).state == "ready":
            payouts.confirm_payout(payout, payout.total, None)
            run_jobs()
    prolific.wait(22 * DAY)

    assert [prolific.received[worker.name] for worker in workers] == [50, 100]
