"""Noticing that job workers have died or are missing."""

from datetime import UTC, datetime, timedelta

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from labeling.models import Job, Pulse
from labeling.runtime.jobs.attempts import Attempt
from labeling.runtime.jobs.queue import ready_jobs

NO_WORKER = (
    "No job worker is running. Start the server with `crowdlink serve`, or, if it uses Redis, "
    "check that Redis, the Celery workers and beat are up."
)


def _stale_before() -> datetime:
    return timezone.now() - timedelta(seconds=settings.JOB_STALE_SECONDS)


def requeue_stale() -> None:
    stale = Job.objects.filter(state=Job.State.RUNNING, heartbeat_at__lt=_stale_before())
    for pk in list(stale.values_list("pk", flat=True)):
        with transaction.atomic():
            # A job whose row is locked is in the middle of publishing, and so alive.
            if job := stale.select_for_update(skip_locked=True).filter(pk=pk).first():
                Attempt(job).give_up("Its job worker was stopped or ran out of memory.", retry=True)


def record_pulse() -> datetime:
    """Returns the pulse before: a sweep began then, however long the job workers have been away since."""
    now, last = timezone.now(), Pulse.objects.values_list("seen_at", flat=True).first()
    if last is None or last <= now - timedelta(seconds=settings.JOB_STALE_SECONDS / 6):
        Pulse.objects.update_or_create(pk=1, defaults={"seen_at": now})
    return last or datetime(2000, 1, 1, tzinfo=UTC)


def job_workers_alive() -> bool:
    since = _stale_before()
    busy = Job.objects.filter(state=Job.State.RUNNING, heartbeat_at__gt=since)
    return Pulse.objects.filter(seen_at__gt=since).exists() or busy.exists()


def waiting_reason(job: Job) -> str:
    """Why a queued job has not started, for the requester."""
    if job.state != Job.State.QUEUED:
        return ""
    if not job_workers_alive():
        return NO_WORKER
    if job.not_before > timezone.now():
        return "It will be tried again shortly."
    if not ready_jobs().filter(pk=job.pk).exists():
        return "It waits for an earlier job of this project."
    # One Celery worker may serve several lanes, and so be busy with another's job.
    lanes = [job.lane, Job.Lane.SLOW, Job.Lane.NETWORK] if settings.REDIS_URL else [job.lane]
    lane_busy = Job.objects.filter(state=Job.State.RUNNING, lane__in=lanes).exists()
    if not lane_busy and job.not_before < _stale_before():
        return f"No job worker is taking jobs from the queue named {job.lane}."
    return "It waits for a free job worker."
