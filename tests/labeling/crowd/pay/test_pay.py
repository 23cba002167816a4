from datetime import timedelta
from decimal import Decimal

import pytest
from django.db.models import F
from django.utils import timezone

from labeling.crowd.pay import payouts, rates
from labeling.crowd.pay.earnings import earnings_text, terms
from labeling.crowd.pay.ledger import ledger, ledger_frame, money_left
from labeling.crowd.pay.rates import update_pay
from labeling.crowd.pay.repricing import Offer, correction_offer, pricing_offer
from labeling.crowd.quality.pausing import pause
from labeling.crowd.recruiting import invitations
from labeling.crowd.recruiting.entry import admit, welcome
from labeling.errors import ConflictError, InputError
from labeling.worker.submissions import skip
from tests.crowds import work
from tests.factories import answer, ask, make_open_project, make_worker

pytestmark = pytest.mark.django_db


def paying(**settings):
    return make_open_project(**{"hits": 6, "rate": Decimal("0.15"), "pay_open_link": True, **settings})


def owed(project):
    return {line.worker.name: line.owed for line in ledger(project)}


def test_the_open_link_earns_nothing_until_the_requester_says_so():
    project = paying(pay_open_link=False)
    secret = invitations.secret_of(invitations.invite(project, ["invited"])[0])
    stranger, invited = make_worker(project, "stranger"), admit(project, arrival={"invite": secret})[0]
    for worker in (stranger, invited):
        work(worker, hits=2)
    assert (earnings_text(stranger), earnings_text(invited), terms(project, "open")) == ("", "$0.30", "")
    assert owed(project) == {"invited": 30}

    update_pay(project, pay_open_link=True)

    assert (owed(project), terms(project, "open")) == ({"invited": 30, "stranger": 30}, "Each task pays $0.15.")


def test_a_new_rate_holds_from_then_on_and_the_first_covers_earlier_work():
    worker = make_worker(project := paying(rate=Decimal(0)), "ana")
    work(worker, hits=1)

    for rate in ("0.20", "0.05"):
        update_pay(project, rate=Decimal(rate))
        work(worker, hits=1)

    assert owed(project) == {"ana": 20 + 20 + 5}
    with pytest.raises(ConflictError, match="currency"):
        update_pay(project, currency="GBP")


@pytest.mark.parametrize("settings", [{"rate": Decimal("-1")}, {"rate": Decimal("0.001")}, {"currency": "pounds"}])
def test_bad_pay_settings_are_refused(settings):
    with pytest.raises(InputError, match=next(iter(settings))):
        update_pay(paying(), **settings)


def test_an_answer_sent_twice_earns_once_and_a_skip_earns_nothing():
    worker = make_worker(project := paying(workers_per_hit=1), "ana")
    held = ask(worker)
    answer(worker, project.assignments.get())
    answer(worker, held)
    skip(worker, skipped := ask(worker))
    work(make_worker(project, "bo"))

    with pytest.raises(ConflictError, match="You skipped"):
        answer(worker, skipped)

    assert owed(project) == {"ana": 15, "bo": 75}


def test_a_paused_worker_is_paid_for_all_they_did_and_for_the_hit_in_hand():
    worker = make_worker(project := paying(), "ana")
    work(worker, hits=2)
    held = ask(worker)

    pause(worker)

    assert answer(worker, held).status == "excluded"
    assert owed(project) == {"ana": 45}


def test_leases_reserve_money_and_the_hourly_rate_follows_the_median_time():
    worker = make_worker(project := paying(budget=10))
    work(worker, hits=3)
    assert rates.seconds_per_hit(project) is None
    project.assignments.update(leased_at=F("answered_at") - timedelta(seconds=45))
    ask(worker)
    project.refresh_from_db()

    assert money_left(project) == 6 * 15
    assert rates.hourly_rate(project, rates.seconds_per_hit(project)) == 1200


def test_a_payout_file_exists_only_for_the_confirmed_total_and_lists_each_answer_once():
    worker = make_worker(project := paying(), "ana")
    work(worker, hits=2)
    stale, payout = (payouts.prepare_payout(project, "file") for _ in range(2))
    work(worker, hits=1)
    refused = [
        lambda: payouts.payout_frame(payout),
        lambda: payouts.confirm_payout(payout, 45, None),
        lambda: payouts.confirm_payout(stale, 30, None),
    ]
    for call in refused:
        with pytest.raises(ConflictError):
            call()

    payouts.confirm_payout(payout, 30, None)
    payouts.confirm_payout(payout, 30, None)

    assert payouts.payout_frame(payout).rows() == [("ana", "0.30", "USD", "paid")]
    assert ledger_frame(project).select("due", "paid", "owed").rows() == [("0.45", "0.30", "0.15")]
    assert payouts.prepare_payout(project, "file").total == 15


def test_withholding_cancels_a_payout_that_held_the_worker_and_can_be_reversed():
    worker = make_worker(project := paying(), "ana")
    work(worker, hits=1)
    payout = payouts.prepare_payout(project, "file")

    payouts.withhold(worker, True)

    with pytest.raises(ConflictError):
        payouts.confirm_payout(payout, 15, None)
    with pytest.raises(ConflictError, match="Nothing is owed"):
        payouts.prepare_payout(project, "file")
    payouts.withhold(worker, False)
    assert owed(project) == {"ana": 15}


def test_a_services_reward_is_not_paid_again_and_someone_who_walked_away_is_still_owed():
    project = paying(recruiter="generic", covered_hits=2)
    for name, hits in (("keen", 5), ("gone", 1)):
        work(admit(project, arrival={"participantId": name})[0], hits=hits)
    assert owed(project) == {"keen": 45, "gone": 0}

    project.workers.update(answered_at=timezone.now() - timedelta(days=2))

    assert owed(project) == {"keen": 45, "gone": 15}


def test_someone_who_joined_by_the_open_link_and_is_then_invited_earns_what_the_page_promises():
    project = paying(pay_open_link=False)
    work(make_worker(project, "ana"), hits=1)
    secret = invitations.secret_of(invitations.invite(project, ["ana"])[0])

    work(admit(project, arrival={"invite": secret})[0], hits=2)

    assert (welcome(project).invited_pay, owed(project)) == ("Each task pays $0.15.", {"ana": 30})
    assert payouts.prepare_payout(project, "file").total == 30
    assert pricing_offer(project) == Offer(answers=1, before=0, after=15)


def test_a_wrong_rate_can_be_corrected_for_all_that_is_not_yet_paid():
    project = paying(rate=Decimal(0))
    ana, bo = make_worker(project, "ana"), make_worker(project, "bo")
    work(ana, hits=1)
    update_pay(project, rate=Decimal(15))
    paid = payouts.prepare_payout(project, "file")
    work(ana, hits=2)
    payouts.confirm_payout(paid, 1500, None)
    work(bo, hits=1)
    stale = payouts.prepare_payout(project, "file")

    update_pay(project, rate=Decimal("0.15"))
    assert correction_offer(project) == Offer(answers=3, before=4500, after=45)
    update_pay(project, earlier_work="unpaid")

    assert (owed(project), correction_offer(project)) == ({"ana": 30, "bo": 15}, None)
    with pytest.raises(ConflictError, match="not ready"):
        payouts.confirm_payout(stale, stale.total, None)


def test_correcting_the_rate_corrects_what_a_services_reward_was_taken_to_cover():
    project = paying(recruiter="generic", covered_hits=2, rate=Decimal(15))
    work(admit(project, arrival={"participantId": "keen"})[0], hits=5)

    update_pay(project, rate=Decimal("0.15"), earlier_work="unpaid")

    assert owed(project) == {"keen": 45}
