from datetime import timedelta
from decimal import Decimal

import pytest
from django.db.models import F
from django.utils import timezone

from labeling.crowd.pay import payouts, rates
from labeling.crowd.pay.earnings import earnings_text, terms
from labeling.crowd.pay.ledger import ledger, ledger_frame, money_left
from labeling.crowd.pay.rates import update_pay
from labeling.crowd.quality.pausing import pause
from labeling.crowd.recruiting import invitations
from labeling.crowd.recruiting.entry import admit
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
    assert (earnings_text(stranger), earnings_text(invited), terms(project)) == ("", "$0.30", "")
    assert owed(project) == {"invited": 30}

    update_pay(project, pay_open_link=True)

    assert (owed(project), terms(project)) == ({"invited": 30, "stranger": 30}, "Each task pays $0.15.")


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
