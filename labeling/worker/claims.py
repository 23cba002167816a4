"""The one way to get a HIT."""

import json
import random
from enum import Enum

from django.db import IntegrityError, transaction
from django.utils import timezone

from labeling.crowd.language_models.alone import reopen_for
from labeling.crowd.myself import may_label
from labeling.crowd.quality.schedule import check_due
from labeling.crowd.recruiting.ending import limit_reached, note_finished
from labeling.hits import audit_slots, budget, leases, rounds, slots
from labeling.hits.reserve import must_stand_by
from labeling.models import Assignment, Audit, Hit, Project, Worker
from labeling.runtime.statements import columns, instances, rows
from labeling.worker import waiting
from labeling.worker.waiting import Prospect

# A worker who returns to a HIT whose lease ran out gets the same assignment, so a page still open can submit.
# No lease is made without a share of the budget if one has been set since the project was read.
_ASSIGN = f"""
    INSERT INTO {Assignment._meta.db_table}
        (project_id, hit_id, worker_id, shown, leased_at, expires_at, seat, status, credited)
    SELECT id, %s, %s, %s, %s, %s, %s, 'leased', FALSE FROM {Project._meta.db_table}
    WHERE id = %s AND (budget IS NULL OR %s) {{lock}}
    ON CONFLICT (hit_id, worker_id) DO UPDATE
        SET status = 'leased', leased_at = excluded.leased_at, expires_at = excluded.expires_at, seat = excluded.seat
        WHERE {Assignment._meta.db_table}.status = 'expired'
    RETURNING {columns(Assignment)}
"""


class NoHit(Enum):
    WAIT = "wait"
    FINISHED = "finished"


def claim(worker: Worker, *, may_hold: bool = True) -> Assignment | NoHit:
    """The HIT that the worker holds, or else a new lease, or else whether it is worth their waiting.

    A caller that has just seen them hold no lease saves a statement with `may_hold=False`.
    """
    if worker.audit:
        return _for_auditor(worker)
    found = _hit_or_prospect(worker, may_hold)
    if isinstance(found, Assignment):
        return found
    if waiting.should_wait(worker, found):
        return NoHit.WAIT
    note_finished(worker)
    return NoHit.FINISHED


def _hit_or_prospect(worker: Worker, may_hold: bool) -> Assignment | Prospect:
    project = worker.project
    if project.planning_done and project.is_adaptive:
        reopen_for(worker)
    if worker.paused or project.state == Project.State.FINISHED:
        return Prospect.NEVER
    if worker.requester and not may_label(worker):
        return Prospect.NEVER
    if may_hold and (held := leases.held_by(worker)) and leases.renew(held):
        return held
    if project.closed or limit_reached(worker):
        return Prospect.NEVER
    if project.state != Project.State.OPEN or must_stand_by(worker):
        return Prospect.LATER
    check = None if worker.requester else check_due(worker)
    if worker.paused:
        return Prospect.NEVER
    if assignment := _lease(worker, check):
        return assignment
    if leases.expire(project) and (assignment := _lease(worker, check)):
        return assignment
    if (hoarded := leases.hoarded(worker)) and (assignment := _lease(worker, check, instead_of=hoarded)):
        return assignment
    Worker.objects.filter(pk=worker.pk).update(idle_at=timezone.now())
    if worker.idle_at is None or worker.idle_at < (worker.answered_at or worker.joined_at):
        rounds.ask_for_round(project, ran_out=True)
    return waiting.prospect_of(worker)


def _for_auditor(worker: Worker) -> Assignment | NoHit:
    """An audit goes on whatever the project's state and budget are."""
    audit = worker.project.audits.defer("sample").filter(number=worker.audit or 0, state__in=Audit.UNFINISHED).first()
    if audit and not worker.paused:
        if (held := leases.held_by(worker)) and leases.renew(held):
            return held
        leases.expire(worker.project)
        try:
            with transaction.atomic():
                if hit := audit_slots.take_next(audit, worker):
                    return _assign(worker, hit)
        except IntegrityError:
            return leases.held_by(worker) or NoHit.WAIT
        if audit.state == Audit.State.DRAWING or audit_slots.awaited(audit).exists():
            return NoHit.WAIT
    note_finished(worker)
    return NoHit.FINISHED


def _lease(worker: Worker, check: Hit | None, instead_of: Assignment | None = None) -> Assignment | None:
    """Lease the check HIT, or else work. A check is paid for, so it is given only while there is work too."""
    try:
        with transaction.atomic():
            if instead_of:
                leases.release(worker.project, instead_of)
            if worker.is_model or _afford(worker.project, check):
                hit = slots.take_next(worker) if check is None else check if slots.has_next(worker) else None
                if hit:
                    return _assign(worker, hit)
            transaction.set_rollback(True)
            return None
    except IntegrityError:
        if budget.look_again(worker.project):
            return _lease(worker, check, instead_of)
        # The worker asked twice at once, and the other request won.
        return leases.held_by(worker)


def _afford(project: Project, check: Hit | None) -> bool:
    if check and check.purpose == Hit.Purpose.TUTORIAL:
        return budget.remaining(project) != 0
    return budget.reserve(project)


def _assign(worker: Worker, hit: Hit) -> Assignment:
    shown = list(hit.items)
    if hit.step != Hit.Step.ORDER:
        random.Random(f"{worker.project.seed} {hit.pk} {worker.pk}").shuffle(shown)
    now = timezone.now()
    lease = [json.dumps(shown), now, now + leases.lease_length(), leases.free_seat(worker)]
    sql, reserved = _ASSIGN.format(lock=budget.shared_lock()), worker.project.budget is not None
    for row in rows(sql, [hit.pk, worker.pk, *lease, worker.project_id, reserved]):
        (assignment,) = instances(row, Assignment)
        assignment.hit = hit
        return assignment
    raise IntegrityError("The worker dealt with this HIT, or a budget was set, in the meantime.")
