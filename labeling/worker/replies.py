"""What the calls say: data for a program, or the same as HTML for the worker's page."""

from collections import Counter
from dataclasses import asdict

from django.conf import settings
from django.template.defaultfilters import pluralize
from django.utils import timezone

from labeling.crowd.pay.earnings import earnings_text
from labeling.crowd.quality.tutorial import feedback, stage_of
from labeling.crowd.recruiting.ending import ending, may_leave
from labeling.hits.kinds import item_keys
from labeling.hits.rounds import is_planning
from labeling.models import Assignment, Hit, Project, Worker
from labeling.runtime.protocol import Json
from labeling.worker.claims import NoHit
from labeling.worker.screens import screen, task_screen
from labeling.worker.tasks import task_of

SHORTEST_RETRY, RETRY_SECONDS = 0.1, 2
RENEWALS_PER_LEASE = 4


def reply_to(worker: Worker, claimed: Assignment | NoHit, as_html: bool) -> Json:
    if isinstance(claimed, Assignment):
        reply = _task(worker, claimed, as_html)
    else:
        reply = _wait(worker, as_html) if claimed is NoHit.WAIT else _end(worker, as_html)
    return reply | {"tally": _tally(worker), "may_finish": may_leave(worker)} if as_html else reply


def feedback_on(project: Project, assignment: Assignment) -> Json:
    """After a tutorial HIT, a verdict and each item's right place in words. Otherwise nothing."""
    if (found := feedback(assignment)) is None:
        return {}
    notes = dict(zip(item_keys(project, assignment), _in_words(found.expected, assignment.hit.step), strict=True))
    return {"feedback": {"correct": found.correct, "message": found.message, "notes": notes}}


def _in_words(expected: dict[str, list[int]], step: str) -> list[str]:
    if "ranks" in expected:
        words = _rating_in_words if step == Hit.Step.RATE else _place_in_words
        return [f"Right answer: {words(rank, expected['ranks'])}" for rank in expected["ranks"]]
    # Letters, so that nobody compares them with the numbers that they chose. A HIT has at most 25 such groups.
    shared = [group for group, size in Counter(expected["groups"]).items() if size > 1]
    letters = {group: f"group {chr(ord('A') + index)}" for index, group in enumerate(shared)}
    return [f"Right answer: {letters.get(group, 'on its own')}" for group in expected["groups"]]


def _place_in_words(rank: int, ranks: list[int]) -> str:
    """Candidates of one rank, such as all the wrong ones, share their places."""
    first, last = sum(other < rank for other in ranks) + 1, sum(other <= rank for other in ranks)
    return f"place {first}" if first == last else f"any of places {first} to {last}"


def _rating_in_words(rank: int, ranks: list[int]) -> str:
    return "a high rating" if rank == min(ranks) else "a low rating" if rank == max(ranks) else "a rating in between"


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
        html = task_screen(project, task, stage_of(assignment), is_paid=bool(earnings_text(worker)))
        return reply | {"html": html, "renew_after": settings.LEASE_SECONDS / RENEWALS_PER_LEASE}
    if task.query is not None:
        reply["query"] = task.query
    return reply | {"items": [{"key": key, "fields": fields} for key, fields in task.items.items()]}


def _wait(worker: Worker, as_html: bool) -> Json:
    reply = {"status": "wait", "retry_after": _retry_after(worker)}
    return reply | {"html": screen("wait", project=worker.project, own=worker.requester)} if as_html else reply


def _retry_after(worker: Worker) -> float:
    """The next round is mostly there in a moment. The longer it takes, the less often it is asked for."""
    if not is_planning(worker.project):
        return RETRY_SECONDS
    waited = (timezone.now() - worker.answered_at).total_seconds() if worker.answered_at else RETRY_SECONDS
    return round(min(max(waited / 4, SHORTEST_RETRY), RETRY_SECONDS), 2)


def _end(worker: Worker, as_html: bool) -> Json:
    end = ending(worker)
    reply = {
        "status": "finished",
        **{name: value for name, value in asdict(end).items() if value and name != "setback"},
    }
    if not as_html:
        return reply
    if worker.requester:
        return reply | {"html": screen("own_end", worker=worker, stopped=is_planning(worker.project))}
    return reply | {"html": screen("end", worker=worker, ending=end)}


def _tally(worker: Worker) -> str:
    done = f"{worker.tasks_done:,} task{pluralize(worker.tasks_done)} done" if worker.tasks_done else ""
    earned = earnings_text(worker)
    return " · ".join(filter(None, [done, earned and f"{earned} earned"]))
