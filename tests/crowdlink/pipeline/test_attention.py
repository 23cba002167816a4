"""The sweep looks at once at a project in which something happens, and at the idle ones in turn."""

from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from crowdlink.pipeline import attention
from crowdlink.pipeline.sweep import sweep
from labeling.hits.stranded import service_patience
from labeling.hits.supply import create_hits
from labeling.models import Assignment, Job, Project, Pulse, Worker
from labeling.projects import life
from labeling.runtime.jobs.queue import enqueue
from tests.factories import answer, ask, make_open_project, make_user, make_worker

pytestmark = pytest.mark.django_db


def ago(**span):
    return timezone.now() - timedelta(**span)


def let_pass(**span):
    """As if all had happened this long ago, and the sweep had run ever since."""
    then = ago(**span)
    Project.objects.update(changed_at=then)
    Worker.objects.update(joined_at=then, answered_at=None, idle_at=None, finished_at=None)
    Assignment.objects.update(leased_at=then)
    Job.objects.exclude(finished_at=None).update(finished_at=then)
    Pulse.objects.update_or_create(pk=1, defaults={"seen_at": timezone.now()})


def idle_projects(count):
    owner = make_user()
    projects = [make_open_project(hits=1, owner=owner) for _ in range(count)]
    let_pass(days=1)
    return projects


@pytest.fixture
def at_second(monkeypatch):
    def chosen(second):
        with monkeypatch.context() as patch:
            patch.setattr(attention.time, "time", lambda: second)
            return attention.projects_to_look_at(timezone.now())

    return chosen


def test_a_sweep_costs_the_same_however_many_projects_lie_idle():
    def statements():
        with CaptureQueriesContext(connection) as queries:
            sweep()
        return len(queries)

    idle_projects(1)
    statements()
    few = statements()
    idle_projects(30)
    assert statements() <= few + 1


def test_each_idle_project_has_its_turn(at_second):
    projects = idle_projects(5)
    assert [at_second(second) for second in range(0, 10, 2)] == [{project.pk} for project in projects]


def test_many_idle_projects_get_a_turn_every_fourth_second(at_second, monkeypatch):
    monkeypatch.setattr(attention, "MANY", 2)
    projects = idle_projects(3)
    assert [pk for second in range(12) for pk in at_second(second)] == [project.pk for project in projects]


def test_one_that_has_just_gone_quiet_does_not_queue_behind_the_idle(at_second):
    quiet = idle_projects(5)[3]
    Project.objects.filter(pk=quiet.pk).update(changed_at=ago(minutes=1))
    assert [at_second(second) for second in (1, 3, 5)] == [{quiet.pk}] * 3


@pytest.mark.parametrize("last_sign", ["joined_at", "answered_at"])
def test_one_whose_wait_for_a_recruiting_service_ends_does_not_queue_either(at_second, last_sign):
    _, project = idle_projects(2)
    make_worker(project)
    let_pass(days=30)
    seen = []
    for early in (60, -1, -60):
        Worker.objects.update(**{last_sign: ago(seconds=-early) - service_patience()})
        seen.append(project.pk in at_second(0))

    assert seen == [False, True, False]


def end_a_job(worker, held):
    Job.objects.filter(pk=enqueue("plan", worker.project).pk).update(state="done", finished_at=timezone.now())


def claim_another(worker, held):
    Assignment.objects.filter(pk=held.pk).update(status="skipped")
    assert ask(worker).hit != held.hit


@pytest.mark.parametrize(
    "happening",
    [
        lambda worker, held: life.update_project(worker.project, train_after=1),
        lambda worker, held: life.close(worker.project),
        lambda worker, held: life.outdate_results(worker.project),
        lambda worker, held: make_worker(worker.project),
        lambda worker, held: Assignment.objects.filter(pk=held.pk).update(expires_at=ago(seconds=1)),
        answer,
        claim_another,
        end_a_job,
    ],
)
def test_whatever_happens_is_looked_at_by_the_next_sweep(at_second, happening):
    first, project = idle_projects(2)
    create_hits(project, "group", [([0, 1], 1)])
    held = ask(worker := make_worker(project))
    let_pass(days=1)
    assert at_second(0) == {first.pk}

    happening(worker, held)
    assert at_second(0) == {first.pk, project.pk}


def test_what_happened_while_no_job_worker_ran_is_not_missed():
    projects = idle_projects(4)
    Project.objects.update(closed=True, changed_at=ago(hours=1))
    Pulse.objects.update(seen_at=ago(hours=2))
    sweep()
    assert {job.project for job in Job.objects.filter(kind="run")} == set(projects)
