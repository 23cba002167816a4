"""Celery's doors onto the same functions that the embedded runner calls."""

from celery.signals import task_prerun
from django.db import close_old_connections

from crowdlink.celery import SWEEP_TASK, app
from crowdlink.jobs import run_job
from crowdlink.pipeline.sweep import sweep
from crowdlink.server.connections import drop_dead_connection
from labeling.runtime.jobs.queue import TASK_NAME

app.task(name=TASK_NAME)(run_job)
app.task(name=SWEEP_TASK)(sweep)


@task_prerun.connect
def check_connection(**signal: object) -> None:
    """As before a request."""
    drop_dead_connection()
    close_old_connections()
