"""Celery's doors onto the same functions that the embedded runner calls."""

from crowdlink.celery import SWEEP_TASK, app
from crowdlink.jobs import run_job
from crowdlink.pipeline.sweep import sweep
from labeling.jobs.queue import TASK_NAME

app.task(name=TASK_NAME)(run_job)
app.task(name=SWEEP_TASK)(sweep)
