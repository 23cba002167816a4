"""Storing an answer or a skip. The first answer stands, and sending it again succeeds and changes nothing."""

import json
from typing import Any

from django.db import transaction
from django.db.models import F, Q
from django.utils import timezone

from labeling.crowd.pay.earnings import rate_for
from labeling.crowd.recruiting.addresses import skip_is_credible
from labeling.crowd.recruiting.ending import is_capped
from labeling.hits import budget, leases, rounds, slots
from labeling.hits.kinds import read_answer
from labeling.hits.supply import SKIPS_TO_SET_ASIDE
from labeling.models import Assignment, Hit, Worker
from labeling.runtime.statements import rows

Status = Assignment.Status

_TALLY = f"""
    UPDATE {Worker._meta.db_table} SET answers = answers + 1,
        counted = counted + %s, warm_ups = warm_ups + %s, earned = earned + %s, priced = priced + %s,
        "cursor" = COALESCE(%s, "cursor"), answered_at = %s, waiting_since = NULL, finished_at = NULL
    WHERE id = %s AND NOT (paused AND %s) RETURNING id
"""
_WRITE = f"""
    UPDATE {Assignment._meta.db_table} SET answer = %s, status = %s, credited = %s, answered_at = %s
    WHERE id = %s AND status = %s RETURNING id
"""


def submit(worker: Worker, assignment: Assignment, payload: dict[str, Any]) -> None:
    """Once this returns, the answer is on disk."""
    if assignment.status in Assignment.ANSWERED:
        return
    answer = read_answer(worker.project, assignment, payload)
    if not _store_on_time(worker, assignment, answer):
        _store_after_lease(worker, assignment, answer)
    rounds.ask_for_round(worker.project)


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
def _store_after_lease(worker: Worker, assignment: Assignment, answer: dict[str, Any]) -> None:
    """Keep an answer whose lease has ended. It is paid while the budget lasts, and counts if a slot is free.

    One that follows a skip is paid only if it counts, or skipping would be a way to stock up on paid HITs.
    """
    project, hit = worker.project, assignment.hit
    fresh = Worker.objects.select_for_update(no_key=True).get(pk=worker.pk)
    fresh.project = project
    leases.release(project, assignment)
    before = Assignment.objects.select_for_update().get(pk=assignment.pk).status
    if before in Assignment.ANSWERED:
        return
    capped = is_capped(fresh)
    credited = budget.is_paid(assignment) and not capped and budget.reserve(project)
    status = Status.EXCLUDED if fresh.paused else Status.COUNTED if not capped and slots.take(hit) else Status.LATE
    if credited and before == Status.SKIPPED and status != Status.COUNTED:
        budget.refund(project)
        credited = False
    _tally(worker, hit, status, credited)
    _write(assignment, before, answer, status, credited)


def _tally(worker: Worker, hit: Hit, status: str, credited: bool) -> bool:
    """Count the answer and its pay on the worker's row. A paused worker's cannot count."""
    is_work, counts = hit.purpose == Hit.Purpose.WORK, status == Status.COUNTED
    rate = (credited and not worker.requester and rate_for(worker.project, worker.recruiter)) or 0
    added = [int(is_work and counts), int(hit.purpose in Hit.WARM_UPS), rate, int(rate > 0)]
    return bool(rows(_TALLY, [*added, hit.pk if is_work else None, timezone.now(), worker.pk, counts]))


def _write(assignment: Assignment, before: str, answer: dict[str, Any], status: str, credited: bool) -> bool:
    return bool(rows(_WRITE, [json.dumps(answer), str(status), credited, timezone.now(), assignment.pk, str(before)]))
