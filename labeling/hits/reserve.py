"""Workers in reserve. Their answers count, but tell little, so they get HITs only while better workers are away."""

from datetime import timedelta

from django.conf import settings
from django.db.models import Q
from django.utils import timezone

from labeling.hits.leases import leases_of
from labeling.models import Project, Worker
from labeling.models.crowd import SERVICES

ENOUGH_AT_WORK = 3
LONGEST_TURN = timedelta(minutes=3)


def set_reserve(project: Project, names: list[str]) -> None:
    """Each row is changed by a statement of its own, outside any transaction, so no lock waits for another."""
    before = set(project.workers.filter(in_reserve=True).values_list("name", flat=True))
    for name in before.symmetric_difference(names):
        project.workers.filter(name=name, is_model=False).update(in_reserve=name not in before)


def must_stand_by(worker: Worker) -> bool:
    project, now = worker.project, timezone.now()
    # What a service's reward covers is paid for already.
    if not worker.in_reserve or (worker.recruiter in SERVICES and worker.hits_done < project.covered_hits):
        return False
    # Sooner than the project would give up on the HITs that are left.
    answering = Q(answered_at__gt=now - timedelta(seconds=settings.PATIENCE_SECONDS / 2))
    holding = Q(pk__in=leases_of(project).filter(leased_at__gt=now - LONGEST_TURN).values("worker"))
    return project.workers.filter(answering | holding, in_reserve=False, paused=False).count() >= ENOUGH_AT_WORK
