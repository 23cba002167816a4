"""A large project's HITs are made and changed in short transactions, so that other projects' workers never wait."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from crowdlink.jobs import run_next
from labeling.hits import overlap, supply
from labeling.models import Project
from labeling.projects import life
from tests.factories import add_items, answer, make_open_project, make_project, make_worker, run_jobs

pytestmark = pytest.mark.django_db


def test_a_large_projects_r_is_changed_by_a_job_in_batches(monkeypatch):
    monkeypatch.setattr(overlap, "BATCH_ROWS", 2)
    project = make_open_project(hits=5, workers_per_hit=3)
    for _ in range(2):
        answer(make_worker(project))

    life.update_project(project, workers_per_hit=1)
    assert set(project.hits.values_list("slots", flat=True)) == {3}
    with CaptureQueriesContext(connection) as queries:
        run_jobs()

    project.refresh_from_db()
    assert (list(project.hits.order_by("pk").values_list("slots", flat=True)), project.planned_answers) == (
        [2, 1, 1, 1, 1],
        6,
    )
    assert sum('SET "slots"' in query["sql"] for query in queries) == 3


def test_r_and_a_first_budget_can_change_together():
    project = make_open_project()

    life.update_project(project, workers_per_hit=4, budget=10)
    run_jobs()

    assert Project.objects.values_list("planned_answers", "budget").get() == (12, 10)


def test_a_large_launch_that_fails_half_way_leaves_no_hit_and_then_makes_each_once(monkeypatch):
    project = make_project(hit_size=2, hits_per_item=60, workers_per_hit=1)
    add_items(project, [{"id": f"r{number}", "name": f"Name {number}"} for number in range(200)])
    create_hits, sizes = supply.create_hits, []

    def change_the_settings_meanwhile(project, step, hits, audience):
        create_hits(project, step, hits, audience)
        sizes.append(len(hits))
        Project.objects.update(workers_per_hit=2)

    monkeypatch.setattr(supply, "create_hits", change_the_settings_meanwhile)
    life.request_launch(project)
    run_next()
    assert (sizes, project.hits.count(), Project.objects.get().planned_answers) == ([5000, 1000], 0, 0)

    project.jobs.update(not_before=timezone.now())
    run_jobs()

    assert (project.hits.count(), *Project.objects.values_list("state", "planned_answers").get()) == (
        6000,
        "open",
        12_000,
    )
