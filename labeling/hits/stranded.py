"""Giving up on HITs for which no worker will come, so that a project can end."""

from datetime import timedelta

from django.conf import settings
from django.db.models import Exists, OuterRef, Q
from django.db.models.functions import Coalesce
from django.utils import timezone

from labeling.hits.leases import leases_of
from labeling.hits.supply import SKIPS_TO_SET_ASIDE, open_hits, set_aside_hits
from labeling.models import Assignment, Project
from labeling.models.crowd import SERVICES

# A recruiting service goes on sending people, and a study that is stopped cannot start again.
SERVICE_PATIENCE_FACTOR = 180


def service_patience() -> timedelta:
    return timedelta(seconds=settings.PATIENCE_SECONDS * SERVICE_PATIENCE_FACTOR)


def set_aside_stranded(project: Project) -> None:
    """Stop waiting for a worker who does not exist.

    If somebody who has answered ran out of HITs, and nobody has answered or held one for a while, then the HITs
    that this worker has dealt with and that want another answer are set aside. Launching brings them back.
    """
    patience = service_patience() if project.recruiter in SERVICES else timedelta(seconds=settings.PATIENCE_SECONDS)
    since = timezone.now() - patience
    at_work = leases_of(project)
    if at_work.exists() or project.workers.filter(Q(answered_at__gt=since) | Q(joined_at__gt=since)).exists():
        return
    still_idle = Q(idle_at__gte=Coalesce("answered_at", "joined_at"), paused=False, counted__gt=0)
    if idle := project.workers.filter(still_idle).order_by("idle_at").last():
        dealt_with = idle.assignments.exclude(status=Assignment.Status.EXPIRED).filter(hit=OuterRef("pk"))
        if idle.skips > idle.counted and not idle.trusted:
            # Skipping must not be a way for one visitor to end the project.
            dealt_with = dealt_with.exclude(status=Assignment.Status.SKIPPED)
        stranded = open_hits(project).filter(Exists(dealt_with))
        if stranded.exists():
            stranded.update(set_aside=True)


def stop_waiting_for_replacements(project: Project) -> None:
    """Let a project end that only an automatic pause keeps open, once everyone has been sent home.

    The HITs are set aside, and launching again brings them back.
    """
    if project.state != Project.State.OPEN or project.is_adaptive or project.recruiter in SERVICES:
        return
    if not project.workers.filter(auto_paused=True).exists() or leases_of(project).exists():
        return
    since = timezone.now() - timedelta(seconds=settings.PATIENCE_SECONDS)
    if project.workers.filter(Q(finished_at=None) | Q(finished_at__gt=since), paused=False).exists():
        return
    excluded = Assignment.objects.filter(
        hit=OuterRef("pk"), status=Assignment.Status.EXCLUDED, worker__auto_paused=True
    )
    if not open_hits(project).exclude(Exists(excluded)).exists() and open_hits(project).update(set_aside=True):
        # Whatever comes back after this, the requester has asked for.
        project.workers.filter(auto_paused=True).update(auto_paused=False)


def bring_back_stranded(project: Project) -> None:
    # Otherwise the next sweep would find the same idle worker, and give up again.
    project.workers.update(idle_at=None)
    set_aside_hits(project).filter(skips__lt=SKIPS_TO_SET_ASIDE).update(set_aside=False)
