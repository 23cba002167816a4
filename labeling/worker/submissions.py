"""Storing an answer or a skip. The first answer stands, and sending it again succeeds and changes nothing."""

import json
from contextlib import suppress
from typing import Any

from django.db import transaction
from django.db.models import F, Q
from django.utils import timezone

from labeling.crowd.pay.earnings import rate_for
from labeling.crowd.recruiting.addresses import skip_is_credible
from labeling.crowd.recruiting.ending import is_capped
from labeling.errors import ConflictError, InputError
from labeling.hits import budget, leases, rounds, slots
from labeling.hits.kinds import read_answer
from labeling.hits.supply import SKIPS_TO_SET_ASIDE
from labeling.models import Assignment, Hit, Project, Worker
from labeling.runtime.statements import rows

Status = Assignment.Status
ANSWERED_BEFORE = "You had answered that task already, perhaps in another tab. The first answer stands."

_TALLY = f"""
    UPDATE {Worker._meta.db_table} SET answers = answers + 1,
        counted = counted + %s, warm_ups = warm_ups + %s, tests = tests + %s, earned = earned + %s,
        priced = priced + %s, "cursor" = COALESCE(%s, "cursor"), answered_at = %s,
        waiting_since = NULL, finished_at = NULL
    WHERE id = %s AND NOT (paused AND %s) RETURNING id
"""
_WRITE = f"""
    UPDATE {Assignment._meta.db_table} SET answer = %s, status = %s, credited = %s, answered_at = %s
    WHERE id = %s AND status = %s RETURNING id
"""


def submit(worker: Worker, assignment: Assignment, payload: dict[str, Any]) -> str:
    """Once this returns, the task's answer is on disk. It returns what the worker should be told, if anything."""
    if assignment.status in Assignment.ANSWERED:
        with suppress(InputError):
            if read_answer(worker.project, assignment, payload) == assignment.answer:
                return ""
        return ANSWERED_BEFORE
    answer = read_answer(worker.project, assignment, payload)
    told = "" if _store_on_time(worker, assignment, answer) else _store_after_lease(worker, assignment, answer)
    rounds.ask_for_round(worker.project)
    return told


@transaction.atomic
def skip(worker: Worker, assignment: Assignment) -> None:
    """Free the slot. The HIT never returns to this worker, and is set aside once several have skipped it."""
    hit, row = assignment.hit, Worker.objects.filter(pk=worker.pk)
    is_work = hit.purpose == Hit.Purpose.WORK
    row.update(cursor=hit.pk if is_work else F("cursor"))
    leases.release(worker.project, assignment)
    if Assignment.objects.filter(pk=assignment.pk, status=Status.EXPIRED).update(status=Status.SKIPPED) and is_work:
        row.update(skips=F("skips") + 1)
        if skip_is_credible(worker):
            enough = Q(set_aside=True) | Q(skips__gte=SKIPS_TO_SET_ASIDE - 1)
            Hit.objects.filter(pk=hit.pk).update(skips=F("skips") + 1, set_aside=enough)


@transaction.atomic
def _store_on_time(worker: Worker, assignment: Assignment, answer: dict[str, Any]) -> bool:
    """The usual case, in two statements: the lease's slot and budget pass to the answer."""
    credited = budget.is_paid(assignment)
    stored = _tally(worker, assignment.hit, Status.COUNTED, credited) and _write(
        assignment, Status.LEASED, answer, Status.COUNTED, credited
    )
    transaction.set_rollback(not stored)
    return stored


@transaction.atomic
def _store_after_lease(worker: Worker, assignment: Assignment, answer: dict[str, Any]) -> str:
    """Keep an answer whose lease has ended, or whose worker is paused. It counts if a slot is free."""
    project, hit = worker.project, assignment.hit
    fresh = Worker.objects.select_for_update(no_key=True).get(pk=worker.pk)
    fresh.project = project
    before = Assignment.objects.select_for_update().get(pk=assignment.pk)
    if before.status == Status.SKIPPED:
        raise ConflictError("You skipped this task, so it can no longer be answered.")
    if before.status in Assignment.ANSWERED:
        return "" if before.answer == answer else ANSWERED_BEFORE
    in_time, payable = leases.release(project, assignment, refund=False), budget.is_paid(assignment)
    barred = "" if in_time else _barred(fresh, assignment)
    budget.look_again(project)
    credited = payable and not barred and (in_time or budget.reserve(project))
    status = Status.EXCLUDED if fresh.paused else Status.COUNTED if not barred and slots.take(hit) else Status.LATE
    _tally(worker, hit, status, credited)
    _write(assignment, Status.EXPIRED, answer, status, credited)
    if credited or not payable or not _rate(worker):
        return ""
    return f"Your answer is saved, but earns nothing. Its time had run out, and {barred or 'the budget is spent'}."


def _barred(worker: Worker, lapsed: Assignment) -> str:
    """Why a HIT whose lease has ended neither counts nor earns. Lapsing must not be a way to stock up on HITs."""
    if is_capped(worker):
        return "you have had as many tasks as one person may"
    has_ended = worker.project.closed or worker.project.state == Project.State.FINISHED
    # A page fetches one more HIT before it returns to the one that was begun.
    if has_ended and not worker.is_model and worker.assignments.filter(leased_at__gt=lapsed.leased_at)[1:2].exists():
        return "the project has ended"
    return ""


def _rate(worker: Worker) -> int:
    return 0 if worker.requester else rate_for(worker.project, worker.recruiter)


def _tally(worker: Worker, hit: Hit, status: str, credited: bool) -> bool:
    """Count the answer and its pay on the worker's row. A paused worker's cannot count."""
    is_work, counts = hit.purpose == Hit.Purpose.WORK, status == Status.COUNTED
    rate, is_test = _rate(worker) if credited else 0, hit.purpose == Hit.Purpose.QUALIFICATION
    added = [int(is_work and counts), int(hit.purpose in Hit.WARM_UPS), int(is_test), rate, int(rate > 0)]
    return bool(rows(_TALLY, [*added, hit.pk if is_work else None, timezone.now(), worker.pk, counts]))


def _write(assignment: Assignment, before: str, answer: dict[str, Any], status: str, credited: bool) -> bool:
    return bool(rows(_WRITE, [json.dumps(answer), str(status), credited, timezone.now(), assignment.pk, str(before)]))
