"""Adding jobs, and saying which may start."""

import logging
from collections import Counter
from datetime import timedelta
from functools import cache, partial
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import Count, Exists, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.utils import timezone

from labeling.models import Job, Project
from labeling.runtime.statements import rows

log = logging.getLogger(__name__)

TASK_NAME = "crowdlink.job"
# Fetching completes an import, so planning and runs wait for it even if they were queued first.
FETCH_JOB = "fetch-pages"
RESEND_AFTER = timedelta(seconds=15)
# Celery serves a queue in order, so one project may have only this many messages waiting in each.
MOST_MESSAGES_WAITING = 2


def enqueue(
    kind: str,
    project: Project,
    params: dict[str, Any] | None = None,
    *,
    lane: str = Job.Lane.QUICK,
    serial: bool = True,
    max_attempts: int = 3,
) -> Job:
    job = Job.objects.create(
        kind=kind, project=project, params=params or {}, lane=lane, serial=serial, max_attempts=max_attempts
    )
    transaction.on_commit(partial(send_ready, project.pk), robust=True)
    return job


def enqueue_once(kind: str, project: Project, *, lane: str = Job.Lane.QUICK) -> Job:
    """For work that reads the project afresh: a job of this kind that is last in line will do."""
    last = project.jobs.filter(state__in=Job.UNFINISHED, serial=True).order_by("pk").last()
    if last and (last.kind, last.state) == (kind, Job.State.QUEUED):
        return last
    return enqueue(kind, project, lane=lane)


def any_queued() -> bool:
    """An idle server asks this many times a second, and it is far cheaper than `ready_jobs`."""
    return bool(rows(f"SELECT 1 FROM {Job._meta.db_table} WHERE state = 'queued' LIMIT 1", []))


def ready_jobs() -> QuerySet[Job]:
    """Queued jobs whose turn has come. Every lane but that of money waits for the imports queued before it."""
    earlier = Job.objects.filter(
        project=OuterRef("project"), serial=True, state__in=Job.UNFINISHED, pk__lt=OuterRef("pk")
    )
    first_in_lane = ~Exists(earlier.filter(lane=OuterRef("lane")))
    imported = ~Exists(earlier.filter(lane=Job.Lane.QUICK))
    fetched = ~Exists(Job.objects.filter(project=OuterRef("project"), kind=FETCH_JOB, state__in=Job.UNFINISHED))
    has_its_input = Q(lane=Job.Lane.MONEY) | (imported & (Q(lane=Job.Lane.NETWORK) | fetched))
    due = Job.objects.filter(state=Job.State.QUEUED, not_before__lte=timezone.now())
    return due.filter(Q(serial=False) | (first_in_lane & has_its_input)).order_by("pk")


def fairest_first(jobs: QuerySet[Job]) -> QuerySet[Job]:
    """Projects with the fewest jobs running in the lane come first, and then whatever has waited longest."""
    running = Job.objects.filter(project=OuterRef("project"), lane=OuterRef("lane"), state=Job.State.RUNNING)
    count = Subquery(running.values("project").annotate(count=Count("pk")).values("count"))
    return jobs.order_by(Coalesce(count, 0), "not_before", "pk")


def send_ready(project_id: int | None = None) -> None:
    """Tell Celery of the jobs that may start. A message may be lost or doubled: the row decides."""
    if not settings.REDIS_URL or not any_queued():
        return
    # Imported here since the embedded set-up never needs it.
    from celery import current_app
    from kombu.exceptions import OperationalError
    from redis import RedisError

    now = timezone.now()
    jobs = ready_jobs().filter(project=project_id) if project_id else ready_jobs()
    waiting: Counter[tuple[int, str]] = Counter()

    @cache
    def is_backed_up(lane: str) -> bool:
        with current_app.pool.acquire(block=True) as broker:
            return broker.default_channel.queue_declare(lane).message_count > 0

    for pk, project, lane, sent_at in fairest_first(jobs).values_list("pk", "project", "lane", "sent_at"):
        waiting[project, lane] += 1
        if waiting[project, lane] > MOST_MESSAGES_WAITING or (sent_at and sent_at > now - RESEND_AFTER):
            continue
        try:
            # While messages wait for a busy worker, this job's may be among them.
            if sent_at and is_backed_up(lane):
                continue
            current_app.send_task(TASK_NAME, [pk], queue=lane, retry=False, ignore_result=True)
        except (OperationalError, RedisError):
            log.warning("Redis cannot be reached, so job %s waits for the sweep.", pk)
            return
        Job.objects.filter(pk=pk, state=Job.State.QUEUED).update(sent_at=now)
