"""What `next/` says: data for a program, or the same as HTML for the worker's page."""

from django.conf import settings
from django.template.defaultfilters import pluralize

from labeling import joining
from labeling.claims import NoHit
from labeling.models import Assignment, Worker
from labeling.worker.protocol import Json
from labeling.worker.screens import screen, task_screen
from labeling.worker.tasks import task_of

RETRY_SECONDS = 2
RENEWALS_PER_LEASE = 4


def reply_to(worker: Worker, claimed: Assignment | NoHit, as_html: bool) -> Json:
    if isinstance(claimed, Assignment):
        reply = _task(worker, claimed, as_html)
    else:
        reply = _wait(worker, as_html) if claimed is NoHit.WAIT else _end(worker, as_html)
    return reply | {"tally": _tally(worker)} if as_html else reply


def _task(worker: Worker, assignment: Assignment, as_html: bool) -> Json:
    project = worker.project
    task = task_of(project, assignment.hit.step, assignment)
    reply = {
        "status": "task",
        "assignment": assignment.pk,
        "kind": project.kind,
        "step": task.step,
        "expires_at": assignment.expires_at.isoformat(),
    }
    if as_html:
        html = task_screen(project, task)
        return reply | {"html": html, "renew_after": settings.LEASE_SECONDS / RENEWALS_PER_LEASE}
    if task.query is not None:
        reply["query"] = task.query
    return reply | {"items": [{"key": key, "fields": fields} for key, fields in task.items.items()]}


def _wait(worker: Worker, as_html: bool) -> Json:
    reply = {"status": "wait", "retry_after": RETRY_SECONDS}
    return reply | {"html": screen("wait", project=worker.project)} if as_html else reply


def _end(worker: Worker, as_html: bool) -> Json:
    end = {"completion_code": joining.completion_code(worker)}
    reply = {"status": "finished", **end}
    return reply | {"html": screen("end", worker=worker, ending=end)} if as_html else reply


def _tally(worker: Worker) -> str:
    return f"{worker.answers:,} task{pluralize(worker.answers)} done" if worker.answers else ""
