"""A project's life under the default settings: each call to REST, with the jobs behind it."""

from collections import deque

from django.conf import settings
from django.urls import reverse

from benchmarks.timing.answers import answer_open_hits, crowd_for
from benchmarks.timing.clients import Requester, checked, finish_jobs, rest_path
from benchmarks.timing.costs import Meter
from benchmarks.timing.inputs import TABLES
from crowdlink.exports.tables import tables_of
from crowdlink.pipeline.screening import SCREEN_JOB
from labeling.hits.rounds import PLAN_JOB
from labeling.models import Project
from labeling.projects.life import create_project
from labeling.runtime.jobs.queue import enqueue

ROUNDS = 2


def measure(meter: Meter, subject: str, size: int) -> None:
    requester, table = Requester(), TABLES[subject](size)
    kind = "rank10" if subject == "names" else "clustering"
    project = create_project(requester.user, name=subject, kind=kind, auto_pause=False)
    content, crowd = table.drop("entity", "rank", strict=False).write_csv().encode(), crowd_for(table)
    requester.get(reverse("admin:project", args=[project.pk]))

    with meter.step("preview"):
        requester.upload(rest_path(project, "preview/"), content)
    with meter.step("import"):
        requester.upload(rest_path(project, "items/"), content)
    with meter.step("launch"):
        requester.start(project, "launch/")
    for number in range(1, ROUNDS + 1):
        answer_open_hits(project, crowd)
        with meter.step(f"round {number}"):
            enqueue(PLAN_JOB, project)
            finish_jobs()
    with meter.step("screening"):
        enqueue(SCREEN_JOB, project)
        finish_jobs()
    with meter.step("run"):
        requester.start(project, "runs/")
    meter.repeated("admin: results", lambda: requester.get(reverse("admin:results", args=[project.pk])))
    project.refresh_from_db()
    _take_out(meter, requester, project)


def _take_out(meter: Meter, requester: Requester, project: Project) -> None:
    files = [f"{name}.csv" for name in tables_of(project)]
    for name in files:
        with meter.step(f"export {name}"):
            deque(requester.get(rest_path(project, f"exports/{name}")).streaming_content, maxlen=0)
    with meter.step("archive"):
        archive = b"".join(requester.get(rest_path(project, "archive/")).streaming_content)
    meter.command("command: backup", "backup", settings.DATA_DIR / "backup")
    with meter.step("import the archive"):
        requester.upload("/api/v1/projects/import/", archive)
    with meter.step("copy"):
        requester.start(project, "copy/")
    with meter.step("delete"):
        checked(requester.client.delete(rest_path(project)))
        finish_jobs()
