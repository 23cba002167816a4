"""Holding workers whose answers the content cannot bear, until an owner has looked at them."""

from django.db.models import QuerySet

from labeling.crowd.quality.pausing import pause
from labeling.hits.kinds import ENTITIES, goal_of
from labeling.models import Project, Worker
from labeling.runtime.jobs.attempts import Attempt
from learning.inputs import Inputs

HELD = "Held until an owner has looked:"


def hold_implausible(attempt: Attempt, inputs: Inputs) -> bool:
    """Whether anyone was paused. That leaves their answers out and reopens the work, so `inputs` is then stale."""
    project = attempt.project
    if goal_of(project) is not ENTITIES or not project.auto_pause or not project.workers.filter(counted__gt=0).exists():
        return False
    reasons = inputs.workflow.implausible
    workers = list(project.workers.filter(name__in=reasons, paused=False))
    for worker in workers:
        with attempt.holding():
            pause(worker, f"{HELD} they {reasons[worker.name]}.")
    if workers:
        project.refresh_from_db()
    return bool(workers)


def held_workers(project: Project) -> QuerySet[Worker]:
    return project.workers.filter(paused=True, pause_reason__startswith=HELD).order_by("pk")
