"""What a requester who labels sees beside their HITs: the results as they stand, and what is still in doubt."""

from typing import Any

from django.http import HttpRequest
from django.template.loader import render_to_string

from aggregation.models import Run
from aggregation.results import published_runs
from crowdlink.pipeline import due
from crowdlink.pipeline.quality import quality_of
from labeling.crowd.joining import worker_for_token
from labeling.crowd.myself import may_label
from labeling.hits.kinds import ENTITIES, goal_of
from labeling.models import Job
from labeling.runtime.protocol import Json, Refusal
from labeling.worker.protocol import bearer_token, json_call

SURE = 0.9
ROWS_SHOWN = 5


@json_call
def standing(request: HttpRequest, key: str, body: Json) -> Json:
    worker = worker_for_token(key, bearer_token(request))
    if worker is None or not worker.requester or not may_label(worker):
        raise Refusal(401, "not_authenticated", "Only a requester who is labeling may see the results here.")
    project = worker.project
    run, before = [*published_runs(project).defer("report")[:2], None, None][:2]
    last_job = project.jobs.order_by("pk").last()
    context = {
        "project": project,
        "goal": goal_of(project),
        "run": run,
        "quality": run and quality_of(run),
        "current": run is not None and due.is_current(run, due.seen_by_run(project)),
        "error": last_job.error if last_job and last_job.state == Job.State.FAILED else "",
        "has_login": worker.user is not None and worker.user.has_usable_password(),
    }
    return {"html": render_to_string("worker/standing.html", context | (_figures(run, before) if run else {}))}


def _figures(run: Run, before: Run | None) -> dict[str, Any]:
    rows = run.entities if goal_of(run.project) is ENTITIES else run.rankings
    doubtful = rows.filter(confidence__lt=SURE).order_by("confidence", "pk")
    return {
        "change": run.summary.get("entities", 0) - before.summary.get("entities", 0) if before else 0,
        "doubts": doubtful.count(),
        "doubtful": doubtful.defer("items", "votes")[:ROWS_SHOWN],
        "largest": run.entities.filter(size__gt=1).order_by("-size", "-pk").defer("items", "votes")[:ROWS_SHOWN],
    }
