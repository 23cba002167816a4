"""Requests that arrive together, each on its own connection."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from labeling.models import Assignment, Project, Worker
from labeling.projects import life
from labeling.runtime.jobs.attempts import claim_job
from labeling.runtime.jobs.queue import enqueue
from labeling.worker.submissions import submit
from tests.factories import answer, ask, make_open_project, make_worker, payload_for
from tests.harness.services import wait_for

pytestmark = pytest.mark.django_db(transaction=True)


def at_once(action, arguments):
    start = threading.Barrier(len(arguments))

    def act(argument):
        start.wait()
        try:
            return action(argument)
        finally:
            connection.close()

    with ThreadPoolExecutor(len(arguments)) as pool:
        return list(pool.map(act, arguments))


def crowd(project, size):
    return [Worker.objects.get(pk=make_worker(project).pk) for _ in range(size)]


def work_while_there_is_work(worker):
    while isinstance(assignment := ask(worker), Assignment):
        answer(worker, assignment)


def test_workers_who_ask_at_once_never_hold_more_than_the_overlap():
    project = make_open_project(hits=2, workers_per_hit=1)

    given = at_once(ask, crowd(project, 12))

    assert sorted(turn.hit_id for turn in given if isinstance(turn, Assignment)) == sorted(
        project.hits.values_list("pk", flat=True)
    )


def test_a_busy_crowd_gives_each_hit_exactly_its_overlap():
    project = make_open_project(hits=15, workers_per_hit=3)
    workers = crowd(project, 8)

    at_once(work_while_there_is_work, workers)
    for worker in workers:
        work_while_there_is_work(worker)

    assert [hit.assignments.filter(status="counted").count() for hit in project.hits.all()] == [3] * 15
    assert project.assignments.count() == life.answer_count(project) == 45


def test_a_busy_crowd_never_exceeds_the_budget():
    project = make_open_project(hits=15, workers_per_hit=3, budget=10)

    at_once(work_while_there_is_work, crowd(project, 8))

    assert project.assignments.count() == 10


def test_one_worker_who_asks_twice_at_once_holds_one_hit():
    project = make_open_project(hits=6)
    worker = make_worker(project)

    given = at_once(ask, [Worker.objects.get(pk=worker.pk) for _ in range(6)])

    assert len({turn.pk for turn in given}) == 1
    assert sum(project.hits.values_list("taken", flat=True)) == 1


def test_the_same_submission_at_once_is_stored_once_and_succeeds_each_time():
    project = make_open_project()
    worker = make_worker(project)
    held = ask(worker)
    copies = [Assignment.objects.select_related("hit").get(pk=held.pk) for _ in range(6)]

    at_once(lambda copy: submit(worker, copy, payload_for(project, copy)), copies)

    assert list(project.assignments.values_list("status", flat=True)) == ["counted"]
    assert (life.answer_count(project), project.hits.get(pk=held.hit_id).taken) == (1, 1)


def test_one_job_worker_wins_a_job():
    job = enqueue("note", make_open_project())

    assert sum(attempt is not None for attempt in at_once(claim_job, [job.pk] * 6)) == 1


def test_a_first_budget_that_is_set_while_a_crowd_claims_is_kept_exactly():
    project = make_open_project(hits=40, workers_per_hit=3)

    def act(worker):
        if worker:
            return work_while_there_is_work(worker)
        wait_for(lambda: project.assignments.count() >= 8)
        life.update_project(own := Project.objects.get(), budget=60)
        return own.spent

    spent_when_set = at_once(act, [None, *crowd(project, 8)])[0]

    assert project.assignments.count() == Project.objects.get().spent == max(60, spent_when_set)
