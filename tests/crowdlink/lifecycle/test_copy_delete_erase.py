import pytest
from django.apps import apps

from crowdlink.demo import simulated
from crowdlink.lifecycle import deletion
from crowdlink.lifecycle.erasure import erase_worker
from crowdlink.pipeline.status import request_run
from labeling.crowd.joining import join, worker_for_token
from labeling.errors import ConflictError
from labeling.models import Item, Project, StoredFile
from labeling.projects.access import projects_of
from labeling.projects.copying import copy_project
from labeling.runtime import storage
from labeling.runtime.jobs.attempts import claim_job
from tests.crowds import draft_study
from tests.factories import answer, make_open_project, make_user, make_worker, run_jobs
from tests.uploads import exported, imported

pytestmark = pytest.mark.django_db


def with_results(kind="clustering"):
    project = make_open_project(kind=kind)
    for name in ("ann@example.org", "bo"):
        worker = make_worker(project, name)
        answer(worker)
        answer(worker)
    request_run(project)
    simulated.catch_up()
    project.refresh_from_db()
    return project


def our_models():
    return [model for model in apps.get_models() if model._meta.app_label.startswith("crowdlink")]


def test_a_copy_has_the_settings_items_and_gold_and_nothing_of_the_crowd():
    project, copier = make_open_project(instructions="Look closely.", budget=50), make_user()
    answer(make_worker(project))
    imported(project, "id,entity\nr0,x\n", "gold")
    copy = copy_project(project, copier).project
    run_jobs()
    copy.refresh_from_db()
    assert (copy.name, copy.state, copy.instructions, copy.budget) == ("Test (copy)", "draft", "Look closely.", 50)
    assert all(exported(copy, table).equals(exported(project, table)) for table in ("items", "gold"))
    assert (copy.workers.count(), copy.hits.count(), copy.spent, copy.memberships.get().user) == (0, 0, 0, copier)
    assert copy.key != project.key


def test_deleting_leaves_no_row_of_the_project_and_every_row_of_another():
    make_open_project()
    before = {model: model.objects.count() for model in our_models() if model.__name__ not in ("User", "Pulse")}
    deletion.delete_project(with_results())
    assert {model: model.objects.count() for model in before} == before


def test_a_large_project_vanishes_at_once_and_a_job_removes_its_rows(monkeypatch):
    monkeypatch.setattr(deletion, "BATCH_ROWS", 1)
    project = make_open_project()
    _, token = join(project)
    deletion.delete_project(project)
    assert (projects_of(make_user(is_superuser=True)).count(), worker_for_token(project.key, token)) == (0, None)
    assert Item.objects.count() == 9
    simulated.catch_up()
    assert (Item.objects.count(), Project.objects.count()) == (0, 0)


def test_a_project_is_not_deleted_while_its_study_recruits():
    project = make_open_project()
    project.studies.create(state="recruiting", places=1, reward=1, total=1)
    with pytest.raises(ConflictError, match="still recruiting"):
        deletion.delete_project(project)


@pytest.mark.parametrize("kind", ["clustering", "rank5"])
def test_an_erased_id_is_in_no_row_and_no_table_and_the_answers_stay(kind):
    project = with_results(kind)
    elsewhere = (
        "query,candidate,rank\nann@example.org,Query 2,Name 6,1"
        if kind == "rank5"
        else "left,right,same\nann@example.org,r6,r7,1"
    )
    imported(project, f"worker,{elsewhere}\n", "answers")
    imported(
        project,
        "query,candidate,rank\nQuery 0,Name 0,1\nQuery 0,Name 1,2" if kind == "rank5" else "id,entity\nr0,x\nr1,x",
        "gold",
    )
    request_run(project)
    run_jobs()
    answers = exported(project, "answers").height

    erase_worker(project.workers.get(name="ann@example.org"))
    assert "ann@" not in str([list(model.objects.values()) for model in our_models() if model.__name__ != "Chunk"])
    tables = [file for file in StoredFile.objects.all() if storage.read(file).startswith(b"PAR1")]
    assert tables and not any("ann@" in storage.read_frame(file).write_ndjson() for file in tables)
    assert exported(project, "answers").height == answers
    assert sorted(name[:7] for name in exported(project, "workers")["worker"]) == ["bo", "erased-"]


def test_erasure_ends_the_token_and_restarts_a_run_that_has_read_the_id():
    project = make_open_project()
    worker, token = join(project, "ann")
    answer(worker)
    attempt = claim_job(request_run(project).pk)
    erase_worker(worker)
    attempt.run()
    assert (worker_for_token(project.key, token), project.runs.count()) == (None, 0)
    run_jobs()
    assert project.runs.get().version == 1


@pytest.mark.parametrize("status", ["PAUSED", "ACTIVE"])
def test_a_study_that_is_paused_or_was_published_on_prolifics_site_stops_a_deletion(prolific, status):
    study = draft_study()
    prolific.studies[study.external_id]["status"] = status

    with pytest.raises(ConflictError, match="Stop it first"):
        deletion.delete_project(study.project)
