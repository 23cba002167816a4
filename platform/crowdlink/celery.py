"""The Celery app. A message carries only a job's id, and the sweep sends again any that is lost."""

import os

from celery import Celery
from kombu import Queue

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "crowdlink.settings")

SWEEP_TASK = "crowdlink.sweep"

app = Celery("crowdlink", broker=os.environ.get("REDIS_URL"), include=["crowdlink.server.tasks"])
app.set_default()
app.conf.update(
    # A worker that is not given -Q serves all of these.
    task_queues=[Queue(name, routing_key=name) for name in ("quick", "slow", "network", "money")],
    task_default_queue="quick",
    task_ignore_result=True,
    # With late acknowledgement and this multiplier, a busy process holds no message that a free one could run.
    task_acks_late=True,
    worker_prefetch_multiplier=1,
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    worker_cancel_long_running_tasks_on_connection_loss=False,
    # A request that queues a job must not hang on a Redis that is down.
    broker_transport_options={"socket_connect_timeout": 1, "socket_timeout": 5, "max_retries": 0},
    # Otherwise each sweep connects to the database anew, which costs more than the sweep.
    CELERY_DB_REUSE_MAX=1000,
    worker_hijack_root_logger=False,
    beat_schedule={"sweep": {"task": SWEEP_TASK, "schedule": 1.0, "options": {"expires": 5}}},
    # The one entry needs no memory of its last run, and so beat needs no file.
    beat_scheduler="celery.beat:Scheduler",
)
