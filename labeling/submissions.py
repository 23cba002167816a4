"""Storing an answer or a skip. The first one stands, and sending it again succeeds and changes nothing."""

from typing import Any

from django.db import transaction
from django.db.models import F, Q
from django.utils import timezone

from labeling import budget, leases, slots
from labeling.errors import InputError
from labeling.kinds import read_answer
from labeling.models import Assignment, Hit, Worker

Status = Assignment.Status
SKIPS_TO_SET_ASIDE = 3


def assignment_of(worker: Worker, pk: object) -> Assignment:
    """The worker's own assignment, by the id that a request gave."""
    text = str(pk)
    if text.isascii() and text.isdecimal() and len(text) < 19:
        for assignment in worker.assignments.filter(pk=text).select_related("hit"):
            return assignment
    raise InputError("The request must name, as `assignment`, a HIT that was given to you.")


def submit(worker: Worker, assignment: Assignment, payload: dict[str, Any]) -> None:
    """Once this returns, the answer is on disk."""
    if assignment.status in Assignment.ANSWERED:
        return
    answer = read_answer(worker.project, assignment, payload)
    if not _store_on_time(worker, assignment, answer):
        _store_after_lease(worker, assignment, answer)


@transaction.atomic
def skip(worker: Worker, assignment: Assignment) -> None:
    """Free the slot. The HIT never returns to this worker, and is set aside once several have skipped it."""
    Worker.objects.filter(pk=worker.pk).update(cursor=_cursor(assignment.hit))
    leases.release(worker.project, assignment)
    if Assignment.objects.filter(pk=assignment.pk, status=Status.EXPIRED).update(status=Status.SKIPPED):
        hit = Hit.objects.filter(pk=assignment.hit_id, purpose=Hit.Purpose.WORK)
        hit.update(skips=F("skips") + 1, set_aside=Q(set_aside=True) | Q(skips__gte=SKIPS_TO_SET_ASIDE - 1))


@transaction.atomic
def _store_on_time(worker: Worker, assignment: Assignment, answer: dict[str, Any]) -> bool:
    """The usual case, in two statements: the lease's slot and budget pass to the answer."""
    stored = _tally(worker, assignment.hit, Status.COUNTED) and _write(
        assignment, [Status.LEASED], answer, Status.COUNTED, credited=budget.is_paid(assignment.hit)
    )
    transaction.set_rollback(not stored)
    return stored


@transaction.atomic
def _store_after_lease(worker: Worker, assignment: Assignment, answer: dict[str, Any]) -> None:
    """Keep an answer whose lease has ended. It is paid while the budget lasts, and counts if a slot is free."""
    paused = Worker.objects.select_for_update(no_key=True).get(pk=worker.pk).paused
    leases.release(worker.project, assignment)
    if Assignment.objects.select_for_update().get(pk=assignment.pk).status in Assignment.ANSWERED:
        return
    credited = budget.is_paid(assignment.hit) and budget.reserve(worker.project)
    status = Status.EXCLUDED if paused else Status.COUNTED if slots.take(assignment.hit) else Status.LATE
    _tally(worker, assignment.hit, status)
    _write(assignment, [Status.EXPIRED, Status.SKIPPED], answer, status, credited=credited)


def _tally(worker: Worker, hit: Hit, status: str) -> bool:
    """Count the answer on the worker's row. A paused worker's cannot count."""
    row = Worker.objects.filter(pk=worker.pk)
    counts = status == Status.COUNTED
    return bool(
        (row.filter(paused=False) if counts else row).update(
            answers=F("answers") + 1,
            counted=F("counted") + int(counts and hit.purpose == Hit.Purpose.WORK),
            cursor=_cursor(hit),
            answered_at=timezone.now(),
        )
    )


def _write(
    assignment: Assignment, before: list[Status], answer: dict[str, Any], status: str, credited: bool
) -> bool:
    row = Assignment.objects.filter(pk=assignment.pk, status__in=before)
    return bool(row.update(answer=answer, status=status, credited=credited, answered_at=timezone.now()))


def _cursor(hit: Hit) -> int | F:
    return hit.pk if hit.purpose == Hit.Purpose.WORK else F("cursor")
