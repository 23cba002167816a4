"""Every admin page, REST list and worker call, and the sweep, on a project with this many answers."""

from collections.abc import Callable
from functools import partial

from django.db import connection
from django.urls import reverse

from benchmarks.timing.clients import Requester, Worker, rest_path
from benchmarks.timing.costs import Meter
from benchmarks.timing.large_project import large_project, page_urls
from crowdlink.jobs import run_job
from crowdlink.pipeline.sweep import sweep
from labeling.hits.kinds import RANKINGS, goal_of
from labeling.models import Project
from labeling.projects.searching import INDEX_JOB, queue_indexing

LISTS = [
    *("dashboard/", "items/", "workers/", "jobs/", "runs/", "runs/latest/", "models/", "decisions/", "ledger/"),
    *("exports/", "estimate/", "pay/", "payouts/", "quality/", "quality/reports/", "invitations/", "imports/"),
]
OF_ENTITIES = ["entities/", "entities/?order=doubt", "entities/?q=zzzz", "review/entities/", "review/pairs/"]
OF_RANKINGS = ["rankings/", "rankings/?q=zzzz", "review/rankings/"]


def measure(meter: Meter, kind: str, answers: int) -> None:
    requester = Requester()
    # A first visit should pay for the project's size, and not for loading templates.
    for visit in _visits(requester, large_project(requester.user, kind, 500)).values():
        visit()
    project = large_project(requester.user, kind, answers)
    with meter.step("indexing the items"):
        queue_indexing(Project.objects.all())
        run_job(project.jobs.get(kind=INDEX_JOB).pk)
    if connection.vendor == "postgresql":
        # As autovacuum would have, while the answers came in.
        connection.cursor().execute("ANALYZE")
    firsts = {name: meter.repeated(name, visit)[0] for name, visit in _visits(requester, project).items()}
    slowest = max(firsts, key=lambda name: firsts[name])
    meter.costs[f"slowest first visit: {slowest}"] = firsts[slowest]


def _visits(requester: Requester, project: Project) -> dict[str, Callable[[], object]]:
    worker = Worker(project)
    urls = {f"admin: {name}": url for name, url in page_urls(project).items()}
    if goal_of(project) is not RANKINGS:
        urls["admin: search the items"] = reverse("admin:items", args=[project.pk]) + f"?q={project.item_count - 1}"
    urls |= {f"REST: {name}": url for name, url in _rest_urls(project).items()}
    return {
        **{name: partial(requester.get, url) for name, url in urls.items()},
        "worker: page": worker.open_page,
        "worker: join": worker.join,
        "worker: a HIT as JSON and HTML, and its answer": worker.answer_a_hit,
        "sweep": sweep,
    }


def _rest_urls(project: Project) -> dict[str, str]:
    paths = {path: path for path in LISTS + (OF_RANKINGS if goal_of(project) is RANKINGS else OF_ENTITIES)}
    paths["the project"] = ""
    paths["items/, last page"] = f"items/?cursor={project.item_count - 50}"
    paths["items/?id=, last item"] = f"items/?id={project.item_count - 1}"
    paths["items/?q=, last item"] = f"items/?q={project.item_count - 1}"
    paths["workers/ID/answers/"] = f"workers/{project.workers.latest('pk').pk}/answers/"
    return {"projects/": "/api/v1/projects/", **{name: rest_path(project, path) for name, path in paths.items()}}
