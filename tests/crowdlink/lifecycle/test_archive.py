import io
import json
import zipfile
from pathlib import Path

import polars as pl
import pytest

from aggregation.results import latest_run
from aggregation.review import decide
from crowdlink.exports.tables import tables_of
from crowdlink.lifecycle.archive import request_archive_import, stream_archive
from crowdlink.pipeline.status import request_run
from labeling.crowd.joining import join, worker_for_token
from labeling.crowd.pay.ledger import ledger
from labeling.errors import InputError
from labeling.models import Assignment, Hit, Item, Project, Worker
from labeling.projects import life
from labeling.runtime import storage
from labeling.tables import limits
from learning.trained import trained_model
from tests.factories import answer, ask, make_open_project, make_project, make_user, make_worker, run_jobs
from tests.uploads import download, exported, imported

pytestmark = pytest.mark.django_db


def archive_of(project):
    return b"".join(stream_archive(project))


def restored(content):
    job = request_archive_import(make_user(), content)
    run_jobs()
    job.refresh_from_db()
    return Project.objects.get(pk=job.project_id), job


def worked_on(**settings):
    project = make_open_project(hits=3, size=3, **settings)
    for name in ("ann", "bob"):
        worker = make_worker(project, name)
        answer(worker)
        answer(worker)
    return project


def edited(content, name, change):
    output = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(output, "w") as new:
        for member in old.namelist():
            new.writestr(member, change(old.read(member)) if member == name else old.read(member))
    return output.getvalue()


@pytest.mark.parametrize("kind", ["clustering", "rank10"])
def test_an_imported_archive_has_the_same_results_and_a_new_run_repeats_them(kind):
    project = worked_on(kind=kind, instructions="Be careful, 王")
    if kind == "clustering":
        imported(project, "worker,left,right,same\ncy,r0,r8,1\n", "answers")
        decide(project, make_user(), "merge", [[3, 7]])
    request_run(project)
    run_jobs()

    copy, job = restored(archive_of(project))

    assert (job.state, job.error) == ("done", "")
    assert (copy.instructions, copy.state, copy.key != project.key) == ("Be careful, 王", "paused", True)
    assert latest_run(copy).summary == latest_run(project).summary
    assert storage.read(trained_model(copy).file) == storage.read(trained_model(project).file)
    assert exported(copy, "answers").drop("hit").equals(exported(project, "answers").drop("hit"))
    results = {name: download(project, name) for name in tables_of(project) if name != "answers"}
    assert {name: download(copy, name) for name in results} == results
    request_run(copy)
    run_jobs()
    assert latest_run(copy).version == 2
    results |= {"changes": b"entity,change,previous\n"} if kind == "clustering" else {}
    assert {name: download(copy, name) for name in results} == results


def test_a_project_of_the_first_release_takes_a_newer_export_and_keeps_its_entity_ids():
    project, job = restored((Path(__file__).parents[2] / "fixtures" / "format-1" / "archive.zip").read_bytes())
    assert job.error == ""
    before, items = exported(project, "entities"), exported(project, "items")
    assert exported(project, "golden").height == 4

    imported(project, items.slice(1).write_csv(), mode="sync")
    request_run(project)
    run_jobs()

    kept = before.filter(pl.col("id") != items["id"][0])
    assert exported(project, "entities").select("id", "entity").equals(kept.select("id", "entity"))
    assert exported(project, "changes")["change"].to_list() == ["changed"]
    assert exported(project, "matches").height > 0


def test_the_longest_row_that_imports_comes_back_from_the_archive(monkeypatch):
    monkeypatch.setattr(limits, "ROW_BYTES", 30_000)
    text = '\x01"\\' * 9000
    imported(project := make_project(), json.dumps({"id": "1", "text": text}))

    copy, job = restored(archive_of(project))

    assert (job.error, Item.objects.get(project=copy).data["text"]) == ("", text)


def test_an_archive_holds_no_token_and_old_tokens_open_nothing():
    project = worked_on(completion_code="CODE-OF-THE-SERVICE")
    worker, token = join(project, "cy", address="network-hash")
    content = archive_of(project)

    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        text = b"".join(map(archive.read, archive.namelist())).decode()
    copy, _ = restored(content)

    assert '"cy"' in text
    for secret in (token, worker.token_digest, project.key, "network-hash", "CODE-OF-THE-SERVICE", "secret"):
        assert secret not in text
    assert worker_for_token(copy.key, token) is None


def test_work_goes_on_in_the_copy_with_leases_freed_and_nobody_owed_twice():
    project = worked_on(budget=100)
    ask(make_worker(project, "holder"))
    Worker.objects.filter(name="ann").update(earned=50)

    copy, _ = restored(archive_of(project))
    life.resume(copy)

    assert list(copy.hits.order_by("pk").values_list("taken", flat=True)) == [2, 2, 0]
    assert copy.spent == 4
    assert list(copy.workers.order_by("name").values_list("counted", flat=True)) == [2, 2, 0]
    assert [(line.due, line.owed) for line in ledger(copy)] == [(50, 0)]
    assert answer(make_worker(copy, "new")).hit == copy.hits.order_by("pk").last()


@pytest.mark.parametrize(
    ("member", "change"),
    [
        ("assignments.jsonl", lambda data: data.replace(b'"shown": [', b'"shown": [99, ')),
        ("assignments.jsonl", lambda data: data.replace(b'"counted"', b'"other"')),
        ("assignments.jsonl", lambda data: data[:-20]),
        ("hits.jsonl", lambda data: b""),
        ("workers.jsonl", lambda data: data + data),
        ("items.jsonl", lambda data: data.split(b"\n", 1)[1]),
    ],
)
def test_a_damaged_archive_leaves_an_empty_draft(member, change):
    copy, job = restored(edited(archive_of(worked_on()), member, change))

    assert job.state == "failed"
    assert job.error.startswith("This is not a Crowdlink project archive, or it is damaged")
    assert (copy.state, copy.item_count) == ("draft", 0)
    assert [model.objects.filter(project=copy).count() for model in (Item, Hit, Worker, Assignment)] == [0] * 4


def test_other_files_and_newer_archives_make_no_project():
    newer = edited(archive_of(worked_on()), "project.json", lambda data: json.dumps(json.loads(data) | {"version": 3}))

    with pytest.raises(InputError, match="not a Crowdlink project archive"):
        request_archive_import(make_user(), b"id,name\n1,Ada\n")
    with pytest.raises(InputError, match="newer Crowdlink"):
        request_archive_import(make_user(), newer)
    assert Project.objects.count() == 1
