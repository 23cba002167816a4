"""A project's life under the default settings: each call to REST, with the jobs behind it."""

import io
from collections import deque

from django.conf import settings
from django.urls import reverse

from benchmarks.timing.answers import answer_open_hits, crowd_for
from benchmarks.timing.clients import Requester, checked, rest_path
from benchmarks.timing.costs import Meter
from benchmarks.timing.inputs import TABLES
from crowdlink.exports.tables import tables_of
from crowdlink.jobs import run_next
from crowdlink.pipeline.due import PLAN_JOB
from crowdlink.pipeline.screening import SCREEN_JOB
from labeling.jobs.queue import enqueue
from labeling.models import Job, Project
from labeling.projects import create_project
from labeling.tables.writers import FORMATS

ROUNDS = 2


def measure(meter: Meter, subject: str, size: int) -> None:
    requester, table = Requester(), TABLES[subject](size)
    kind = "rank10" if subject == "names" else "clustering"
    project = create_project(requester.user, name=subject, kind=kind, auto_pause=False)
    content, crowd = table.drop("entity", "rank", strict=False).write_csv().encode(), crowd_for(table)
    requester.get(reverse("admin:project", args=[project.pk]))

    with meter.step("preview"):
        upload(requester, rest_path(project, "preview/"), content)
    with meter.step("import"):
        upload(requester, rest_path(project, "items/"), content)
    with meter.step("launch"):
        start(requester, project, "launch/")
    for number in range(1, ROUNDS + 1):
        answer_open_hits(project, crowd)
        with meter.step(f"round {number}"):
            enqueue(PLAN_JOB, project)
            finish_jobs()
    with meter.step("screening"):
        enqueue(SCREEN_JOB, project)
        finish_jobs()
    for name in ("run", "second run"):
        with meter.step(name):
            start(requester, project, "runs/")
    meter.repeated("admin: results", lambda: requester.get(reverse("admin:results", args=[project.pk])))
    project.refresh_from_db()
    _take_out(meter, requester, project)


def _take_out(meter: Meter, requester: Requester, project: Project) -> None:
    files = [f"{name}.csv" for name in tables_of(project)] + [f"answers.{format}" for format in FORMATS]
    for name in dict.fromkeys(files):
        with meter.step(f"export {name}"):
            deque(requester.get(rest_path(project, f"exports/{name}")).streaming_content, maxlen=0)
    with meter.step("archive"):
        archive = b"".join(requester.get(rest_path(project, "archive/")).streaming_content)
    meter.command("command: backup", "backup", settings.DATA_DIR / "backup")
    with meter.step("import the archive"):
        upload(requester, "/api/v1/projects/import/", archive)
    with meter.step("copy"):
        start(requester, project, "copy/")
    with meter.step("delete"):
        checked(requester.client.delete(rest_path(project)))
        finish_jobs()


def upload(requester: Requester, url: str, content: bytes) -> None:
    checked(requester.client.post(url, {"file": io.BytesIO(content)}))
    finish_jobs()


def start(requester: Requester, project: Project, path: str) -> None:
    requester.post(rest_path(project, path))
    finish_jobs()


def finish_jobs() -> None:
    while run_next():
        pass
    if job := Job.objects.exclude(state=Job.State.DONE).first():
        raise RuntimeError(f"The job {job.kind} is {job.state}: {job.error}")
