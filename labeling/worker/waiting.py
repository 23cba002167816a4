"""Whether a worker for whom there is no HIT now should wait for one."""

from datetime import timedelta
from enum import Enum, auto

from django.utils import timezone

from labeling.crowd.pay.earnings import is_paid
from labeling.hits import budget, leases, rounds, slots
from labeling.models import Worker

# Waiting earns nothing, so a paid worker waits only for the seconds that planning a round takes.
PAID_PATIENCE = timedelta(seconds=20)


class Prospect(Enum):
    SOON = auto()
    # Only if the requester acts, or someone else gives up a HIT.
    LATER = auto()
    NEVER = auto()


def prospect_of(worker: Worker) -> Prospect:
    project = worker.project
    project.refresh_from_db(fields=["planning_done", "planned_items", "item_count", "budget", "spent"])
    held = leases.leases_of(project)
    if budget.remaining(project) == 0:
        return Prospect.LATER if held.exists() else Prospect.NEVER
    # What someone skips stays open for others, so a worker who mostly skips would wait for ever.
    is_through = project.planning_done or (worker.skips > worker.counted and rounds.has_no_questions(project))
    if not is_through or project.planned_items < project.item_count:
        return Prospect.SOON
    if held.filter(leases.of_use_to(worker)).exists():
        return Prospect.LATER
    # A free HIT is passed over while another claim has its row locked.
    return Prospect.SOON if slots.has_next(worker) else Prospect.NEVER


def should_wait(worker: Worker, prospect: Prospect) -> bool:
    if prospect is Prospect.NEVER or worker.requester or not is_paid(worker.project, worker.recruiter):
        return prospect is not Prospect.NEVER
    if prospect is Prospect.LATER:
        return False
    if worker.waiting_since is None:
        worker.waiting_since = timezone.now()
        Worker.objects.filter(pk=worker.pk).update(waiting_since=worker.waiting_since)
    return timezone.now() - worker.waiting_since < PAID_PATIENCE
