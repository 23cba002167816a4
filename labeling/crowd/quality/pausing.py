"""Pausing a worker, and reversing it. Answers change their status and nothing else, and stay paid."""

from django.db import transaction
from django.db.models import Q, QuerySet

from labeling.crowd.pay.earnings import rate_for
from labeling.crowd.recruiting.addresses import neighbours
from labeling.hits import leases, slots, supply
from labeling.models import Assignment, Hit, Project, Worker
from labeling.models.crowd import SERVICES
from labeling.projects import life
from labeling.runtime.bulk import batches

Status = Assignment.Status
BY_REQUESTER = "Paused by the requester."
HELD = "Held until an owner has looked:"
SMALLEST_CROWD = 3


def held_workers(project: Project) -> QuerySet[Worker]:
    return project.workers.filter(paused=True, pause_reason__startswith=HELD).order_by("pk")


@transaction.atomic
def pause(worker: Worker, reason: str = BY_REQUESTER, *, automatic: bool = False) -> None:
    """Give them no more HITs, exclude their answers, and let others take their places."""
    _lock(worker)
    if worker.paused:
        return
    if worker.project.budget is None or worker.is_model or not rate_for(worker.project, worker.recruiter):
        # Otherwise the lease runs its course, since it holds the pay for the HIT in hand.
        leases.give_back(worker)
    counted = worker.assignments.filter(status=Status.COUNTED)
    for hit_ids in batches(list(counted.values_list("hit", flat=True))):
        slots.free(worker.project, hit_ids)
        # One that was set aside with this answer in hand would now end without it.
        Hit.objects.filter(pk__in=hit_ids, set_aside=True, skips__lt=supply.SKIPS_TO_SET_ASIDE).update(set_aside=False)
        if worker.project.is_adaptive and not worker.is_model:
            # These were finished with, perhaps long ago. The next round asks again whatever is still worth it.
            grouping = supply.work_hits(worker.project).filter(pk__in=hit_ids, step=Hit.Step.GROUP, slots=1)
            supply.withdraw(worker.project, list(grouping.values_list("pk", flat=True)))
    worker.assignments.filter(status__in=[Status.COUNTED, Status.LATE]).update(status=Status.EXCLUDED)
    _save(worker, changed=worker.hits_done > 0, paused=True, auto_paused=automatic, pause_reason=reason, counted=0)


@transaction.atomic
def pause_on_evidence(worker: Worker, reason: str) -> bool:
    """Pause them unless the requester has ruled otherwise, or the project could not do without them."""
    _lock(worker)
    allowed = worker.project.auto_pause and not worker.trusted and _others_suffice(worker)
    if allowed:
        pause(worker, reason, automatic=True)
    return allowed


def pause_neighbours(worker: Worker) -> int:
    """Pause everyone who joined from this worker's network, and say how many that was."""
    others = list(neighbours(worker).filter(paused=False))
    for other in others:
        pause(other, "Paused by the requester, with everyone from the same network.")
    return len(others)


@transaction.atomic
def reinstate(worker: Worker) -> None:
    """Reverse a pause for good. An answer counts again unless others have filled its HIT, and is then late."""
    _lock(worker)
    if not worker.paused:
        return
    excluded = worker.assignments.filter(status=Status.EXCLUDED)
    excluded.exclude(hit__purpose=Hit.Purpose.WORK).update(status=Status.COUNTED)
    restored = 0
    for hit_ids in batches(list(excluded.values_list("hit", flat=True))):
        with_room = Hit.objects.filter(slots.TAKES_AN_ANSWER, pk__in=hit_ids)
        free = list(with_room.select_for_update(no_key=True).values_list("pk", flat=True))
        # One that was set aside for want of this answer no longer is.
        Hit.objects.filter(pk__in=free).update(**slots.ONE_MORE, set_aside=Q(skips__gte=supply.SKIPS_TO_SET_ASIDE))
        restored += excluded.filter(hit__in=free).update(status=Status.COUNTED)
    excluded.update(status=Status.LATE)
    cleared = {"paused": False, "auto_paused": False, "pause_reason": "", "flags": [], "finished_at": None}
    _save(worker, changed=restored > 0, trusted=True, qualified=True, counted=restored, **cleared)


def _lock(worker: Worker) -> None:
    """Take the locks in the order that `labeling.slots` sets, and read both rows afresh."""
    project = worker.project
    worker.refresh_from_db(from_queryset=Worker.objects.select_for_update(no_key=True))
    list(worker.assignments.filter(status=Status.LEASED).select_for_update())
    life.lock(project)
    worker.project = project


def _save(worker: Worker, *, changed: bool, **fields: object) -> None:
    for name, value in fields.items():
        setattr(worker, name, value)
    worker.save(update_fields=list(fields))
    if changed:
        life.outdate_results(worker.project)
        life.reopen(worker.project)


def _others_suffice(worker: Worker) -> bool:
    project = worker.project
    # With nothing left to hand out there is nobody to stop, and the others have gone home.
    if project.state == Project.State.FINISHED or project.closed:
        return False
    if project.planning_done and not supply.any_open(project):
        return False
    # The random design needs R different people for each HIT, unless a service keeps sending more.
    needed = SMALLEST_CROWD
    if not project.is_adaptive and project.recruiter not in SERVICES:
        needed = max(needed, project.workers_per_hit)
    return project.workers.exclude(pk=worker.pk).filter(counted__gt=0).count() >= needed
