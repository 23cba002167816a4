"""The one way to get a HIT."""

import json
import random
from enum import Enum

from django.db import IntegrityError, connection, transaction
from django.db.models import Exists, OuterRef
from django.utils import timezone

from labeling import budget, leases, slots
from labeling.hits import open_hits
from labeling.models import Assignment, Hit, Project, Worker

Status = Assignment.Status

# A worker who returns to a HIT whose lease ran out gets the same assignment, so a page still open can submit.
_ASSIGN = f"""
    INSERT INTO {Assignment._meta.db_table} AS turn
        (project_id, hit_id, worker_id, shown, leased_at, expires_at, status, credited)
    VALUES (%s, %s, %s, %s, %s, %s, 'leased', FALSE)
    ON CONFLICT (hit_id, worker_id) DO UPDATE
        SET status = 'leased', leased_at = excluded.leased_at, expires_at = excluded.expires_at
        WHERE turn.status = 'expired'
    RETURNING *
"""


class NoHit(Enum):
    WAIT = "wait"
    FINISHED = "finished"


def claim(worker: Worker, *, may_hold: bool = True) -> Assignment | NoHit:
    """The HIT that the worker holds, or else a new lease, or else whether it is worth their waiting.

    A caller that has just seen them hold no lease saves a statement with `may_hold=False`.
    """
    project = worker.project
    if worker.paused or project.state == Project.State.FINISHED:
        return NoHit.FINISHED
    if may_hold and (held := _renewed(worker)):
        return held
    if project.closed:
        return NoHit.FINISHED
    if project.state != Project.State.OPEN:
        return NoHit.WAIT
    assignment = _lease(worker)
    if assignment is None and leases.expire(project):
        assignment = _lease(worker)
    if assignment:
        return assignment
    Worker.objects.filter(pk=worker.pk).update(idle_at=timezone.now())
    return NoHit.WAIT if _more_may_come(worker) else NoHit.FINISHED


def _renewed(worker: Worker) -> Assignment | None:
    held = leases.held_by(worker)
    return held if held and leases.renew(held) else None


def _lease(worker: Worker) -> Assignment | None:
    try:
        with transaction.atomic():
            if budget.reserve(worker.project) and (hit := slots.take_next(worker)):
                return _assign(worker, hit)
            transaction.set_rollback(True)
            return None
    except IntegrityError:
        # The worker asked twice at once, and the other request won.
        return leases.held_by(worker)


def _assign(worker: Worker, hit: Hit) -> Assignment:
    shown = list(hit.items)
    if hit.step != Hit.Step.ORDER:
        random.Random(f"{worker.project.seed} {hit.pk} {worker.pk}").shuffle(shown)
    now = timezone.now()
    times = [connection.ops.adapt_datetimefield_value(t) for t in (now, now + leases.lease_length())]
    for assignment in Assignment.objects.raw(
        _ASSIGN, [worker.project_id, hit.pk, worker.pk, json.dumps(shown), *times]
    ):
        assignment.hit = hit
        return assignment
    raise IntegrityError("The worker dealt with this HIT in the meantime.")


def _more_may_come(worker: Worker) -> bool:
    """Whether the design may make more HITs, or someone else may give up one that this worker could do."""
    project = worker.project
    project.refresh_from_db(fields=["planning_done", "planned_items", "item_count", "budget", "spent"])
    if budget.remaining(project) == 0:
        return leases.leases_of(project).exists()
    if not project.planning_done or project.planned_items < project.item_count:
        return True
    dealt_with = worker.assignments.exclude(status=Status.EXPIRED)
    held = leases.leases_of(project).filter(hit__purpose=Hit.Purpose.WORK, hit__set_aside=False)
    return (
        held.exclude(Exists(dealt_with.filter(hit=OuterRef("hit")))).exists()
        # A free HIT is passed over while another claim has its row locked.
        or open_hits(project).exclude(Exists(dealt_with.filter(hit=OuterRef("pk")))).exists()
    )
