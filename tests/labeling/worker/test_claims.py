from datetime import timedelta

import pytest
from django.db import IntegrityError, transaction
from django.utils import timezone

from labeling.hits.supply import open_hits
from labeling.models import Assignment
from labeling.projects import life
from labeling.worker.claims import NoHit
from labeling.worker.submissions import skip
from tests.factories import answer, ask, make_open_project, make_worker

pytestmark = pytest.mark.django_db


def run_out(assignment):
    Assignment.objects.filter(pk=assignment.pk).update(expires_at=timezone.now() - timedelta(seconds=1))


def work_to_the_end(worker):
    done = 0
    while isinstance(assignment := ask(worker), Assignment):
        answer(worker, assignment)
        done += 1
    return done


def test_every_hit_ends_with_exactly_its_overlap():
    project = make_open_project(hits=4, workers_per_hit=2)

    done = [work_to_the_end(make_worker(project)) for _ in range(3)]

    assert done == [4, 4, 0]
    assert [hit.assignments.filter(status="counted").count() for hit in project.hits.all()] == [2] * 4
    assert life.answer_count(project) == 8


def test_a_reload_returns_the_hit_held_in_the_same_order():
    worker = make_worker(make_open_project(size=8))

    first, again = ask(worker), ask(worker)

    assert (again.pk, again.shown) == (first.pk, first.shown)
    assert again.expires_at > first.expires_at


def test_each_worker_sees_their_own_order():
    project = make_open_project(hits=1, size=10)

    one, other = ask(make_worker(project)), ask(make_worker(project))

    assert one.shown != other.shown
    assert sorted(one.shown) == sorted(other.shown) == list(range(10))


def test_a_skip_frees_the_place_is_no_vote_and_does_not_return():
    project = make_open_project(hits=1, workers_per_hit=1)
    skipper = make_worker(project)

    skipped = ask(skipper)
    skip(skipper, skipped)
    skip(skipper, skipped)

    assert ask(skipper) is NoHit.FINISHED
    assert (life.answer_count(project), project.hits.get().skips) == (0, 1)
    assert ask(make_worker(project)).hit_id == skipped.hit_id


def test_a_hit_that_several_workers_skip_is_set_aside():
    project = make_open_project(hits=1)

    for _ in range(3):
        worker = make_worker(project)
        skip(worker, ask(worker))

    assert project.hits.get().set_aside
    assert ask(make_worker(project)) is NoHit.FINISHED


def test_held_by_others_is_not_finished_and_an_expired_lease_is_served_again():
    project = make_open_project(hits=1, workers_per_hit=1)
    held, waiter = ask(make_worker(project)), make_worker(project)

    assert ask(waiter) is NoHit.WAIT
    run_out(held)

    assert ask(waiter).hit_id == held.hit_id


def test_a_project_completes_though_half_the_workers_walk_away():
    project = make_open_project(hits=3, workers_per_hit=2)
    for _ in range(2):
        run_out(ask(make_worker(project)))

    done = [work_to_the_end(make_worker(project)) for _ in range(2)]

    assert done == [3, 3]
    assert not open_hits(project).exists()


def test_a_worker_whose_lease_ran_out_gets_the_same_assignment_again():
    project = make_open_project(hits=1, workers_per_hit=1)
    absent, other = make_worker(project), make_worker(project)
    first = ask(absent)
    run_out(first)
    skip(other, ask(other))

    again = ask(absent)

    assert (again.pk, again.shown, again.status) == (first.pk, first.shown, "leased")


@pytest.mark.parametrize(("overlap", "status"), [(1, "late"), (2, "counted")])
def test_a_late_answer_is_kept_and_credited_and_counts_if_a_slot_is_free(overlap, status):
    project = make_open_project(hits=1, workers_per_hit=1)
    slow = make_worker(project)
    held = ask(slow)
    run_out(held)
    answer(make_worker(project))
    life.update_project(project, workers_per_hit=overlap)

    stored = answer(slow, held)

    assert (stored.status, stored.credited, stored.answer) == (status, True, {"groups": [1, 2, 3]})
    assert project.hits.get().taken == overlap


def test_changing_overlap_either_way_changes_what_is_served():
    project = make_open_project(hits=2, workers_per_hit=3)
    for _ in range(2):
        work_to_the_end(make_worker(project))

    life.update_project(project, workers_per_hit=1)
    assert (work_to_the_end(make_worker(project)), project.planned_answers) == (0, 4)
    assert project.assignments.filter(status="counted").count() == 4

    life.update_project(project, workers_per_hit=4)
    assert [work_to_the_end(make_worker(project)) for _ in range(3)] == [2, 2, 0]


def test_a_lease_beyond_a_lowered_overlap_is_not_handed_on():
    project = make_open_project(hits=1, workers_per_hit=2)
    answer(make_worker(project))
    run_out(ask(make_worker(project)))

    life.update_project(project, workers_per_hit=1)

    assert not isinstance(ask(make_worker(project)), Assignment)
    assert project.hits.values_list("taken", "slots").get() == (1, 1)


def test_leases_reserve_the_budget_and_a_skip_gives_it_back():
    project = make_open_project(hits=5, budget=2)
    first, second, third = (make_worker(project) for _ in range(3))
    answer(first)
    held = ask(second)

    assert ask(third) is NoHit.WAIT
    skip(second, held)

    assert work_to_the_end(third) == 1
    assert ask(first) is NoHit.FINISHED


def test_a_paused_project_hands_out_nothing_but_takes_the_answers_under_way():
    project = make_open_project()
    worker = make_worker(project)
    held = ask(worker)

    life.pause(project)

    assert answer(worker, held).status == "counted"
    assert ask(worker) is NoHit.WAIT


def test_the_database_refuses_more_than_the_slots_and_two_turns_of_one_worker():
    project = make_open_project(hits=1, workers_per_hit=1)
    stored = answer(make_worker(project))
    stored.pk = None

    with pytest.raises(IntegrityError), transaction.atomic():
        project.hits.update(taken=2)
    with pytest.raises(IntegrityError), transaction.atomic():
        stored.save()
