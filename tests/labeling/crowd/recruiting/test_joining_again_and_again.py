from datetime import timedelta
from decimal import Decimal

import pytest
from django.utils import timezone

from labeling.crowd.quality.pausing import pause, pause_neighbours
from labeling.crowd.recruiting import invitations
from labeling.crowd.recruiting.addresses import address_key, client_address
from labeling.crowd.recruiting.entry import admit
from labeling.crowd.recruiting.refusals import TryLaterError, TurnedAwayError
from labeling.hits.supply import open_hits
from labeling.models import Assignment, Worker
from labeling.worker.claims import NoHit
from labeling.worker.submissions import skip
from tests.crowds import add_checks, work
from tests.factories import answer, ask, make_open_project

pytestmark = pytest.mark.django_db

HERE, ELSEWHERE = "203.0.113.7", "198.51.100.9"


def joined(project, count, address=HERE):
    return [admit(project, address=address)[0] for _ in range(count)]


def fill(project, count):
    key = address_key(project, HERE)
    Worker.objects.bulk_create(Worker(project=project, name=n, token_digest=n, address=key) for n in range(count))


def age_leases(project):
    project.assignments.update(leased_at=timezone.now() - timedelta(minutes=4))


@pytest.mark.parametrize(
    ("settings", "limit"),
    [({}, 1000), ({"rate": Decimal(1), "pay_open_link": True}, 100), ({"workers_per_address": 2}, 2)],
)
def test_a_whole_office_can_join_but_not_without_end(settings, limit):
    project = make_open_project(**settings)
    fill(project, limit - 1)
    joined(project, 1)

    with pytest.raises(TryLaterError):
        joined(project, 1)

    joined(project, 1, ELSEWHERE)
    admit(project, address=HERE, arrival={"invite": invitations.secret_of(invitations.invite(project, ["ana"])[0])})
    project.workers.update(joined_at=timezone.now() - timedelta(hours=25))
    joined(project, 1)
    assert project.workers.count() == limit + 3


def test_an_address_whose_workers_keep_being_paused_is_closed_unless_good_work_comes_from_it():
    project = make_open_project()
    for worker in joined(project, 10):
        pause(worker)
    with pytest.raises(TurnedAwayError, match="invitation"):
        joined(project, 1)

    fill(project, 6)
    project.workers.filter(paused=False).update(counted=5)

    assert not joined(project, 1)[0].paused


def test_throw_away_workers_who_hold_every_hit_do_not_keep_out_someone_from_elsewhere():
    project = make_open_project(hits=12, workers_per_hit=1, budget=12)
    for worker in joined(project, 12):
        ask(worker)
    (honest,) = joined(project, 1, ELSEWHERE)

    at_once = work(honest)
    age_leases(project)

    assert (len(at_once), len(work(honest))) == (3, 7)
    project.refresh_from_db()
    assert (project.spent, project.assignments.filter(status="leased").count()) == (12, 2)


def test_nor_do_those_who_hold_the_whole_budget_in_qualification_tests():
    add_checks(project := make_open_project(hits=6, budget=10), qualification=1)
    for worker in joined(project, 10):
        ask(worker)

    assert isinstance(ask(joined(project, 1, ELSEWHERE)[0]), Assignment)


def test_within_one_address_a_newcomer_has_some_minutes_and_a_late_answer_is_still_paid():
    project = make_open_project(hits=3, workers_per_hit=1)
    *slow, waiter = joined(project, 4)
    held = [ask(worker) for worker in slow]
    assert ask(waiter) is NoHit.WAIT

    age_leases(project)
    taken = answer(waiter)

    loser = next(place for place, lease in enumerate(held) if lease.hit_id == taken.hit_id)
    late = answer(slow[loser], held[loser])
    assert (late.status, late.credited) == ("late", True)


def test_colleagues_who_have_answered_keep_their_leases_for_the_full_time():
    project = make_open_project(hits=24, workers_per_hit=1)
    *colleagues, waiter = joined(project, 13)
    for worker in colleagues:
        answer(worker)
        ask(worker)
    age_leases(project)

    assert ask(waiter) is NoHit.WAIT


def test_skipping_under_many_names_sets_aside_only_a_few_hits():
    project = make_open_project(hits=20)
    vandals = joined(project, 3)

    for _ in range(20):
        for worker in vandals:
            if isinstance(assignment := ask(worker), Assignment):
                skip(worker, assignment)

    assert open_hits(project).count() == 15


def test_the_requester_gets_back_every_hit_that_one_network_drained():
    project = make_open_project(hits=4, workers_per_hit=3)
    work(joined(project, 1, ELSEWHERE)[0])
    for worker in (many := joined(project, 8)):
        answer(worker)

    assert pause_neighbours(many[0]) == 8
    assert list(project.hits.values_list("taken", flat=True)) == [1] * 4


@pytest.mark.parametrize(("proxies", "seen"), [(0, "10.0.0.1"), (1, HERE), (3, "10.0.0.1")])
def test_a_client_cannot_choose_its_own_address(settings, proxies, seen):
    settings.PROXIES = proxies

    assert client_address({"REMOTE_ADDR": "10.0.0.1", "HTTP_X_FORWARDED_FOR": f"{ELSEWHERE}, {HERE}"}) == seen


def test_one_household_is_one_address_on_ipv6_too():
    project = make_open_project()

    keys = [address_key(project, address) for address in ("2001:db8::1", "2001:db8::ff", "2001:db8:1::1")]

    assert keys[0] == keys[1] != keys[2]
    assert address_key(project, f"::ffff:{HERE}") == address_key(project, HERE)


def skip_all(worker):
    seen = 0
    while isinstance(given := ask(worker), Assignment):
        skip(worker, given)
        seen += 1
    return seen


def test_a_visitor_who_only_skips_sees_little_under_any_number_of_names_and_others_still_work():
    project = make_open_project(hits=80, size=2)

    assert [skip_all(worker) for worker in joined(project, 3)] == [15, 15, 1]
    assert len(work(joined(project, 1)[0], hits=2)) == 2
    with pytest.raises(TurnedAwayError):
        for _ in range(40):
            skip_all(joined(project, 1)[0])
    assert skip_all(joined(project, 1, ELSEWHERE)[0]) == 15
