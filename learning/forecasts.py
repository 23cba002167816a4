"""A draft's own doubt, which a job works out so that its cost can be told before the launch."""

import time

from labeling.hits.kinds import ENTITIES, goal_of
from labeling.models import Job, Project
from labeling.runtime.jobs.queue import enqueue
from labeling.runtime.jobs.recovery import job_workers_alive

FORECAST_JOB = "forecast"
WAIT_SECONDS = 10


def request_forecast(project: Project) -> None:
    """The revision rises with whatever changes the items or how they are read."""
    params = {"items": project.item_count, "revision": project.revision}
    enqueue(FORECAST_JOB, project, params, lane=Job.Lane.SLOW, serial=False, max_attempts=1)


def doubt_in(project: Project) -> float | None:
    """How many items are in doubt, or None if these items have not been read."""
    last = project.jobs.filter(kind=FORECAST_JOB, state=Job.State.DONE).order_by("pk").last()
    return last.result.get("doubtful") if last and last.params["items"] == project.item_count else None


def is_unread(project: Project) -> bool:
    """Whether a forecast is still to come for the draft as it now is."""
    if project.state != Project.State.DRAFT or project.item_count < 2 or goal_of(project) is not ENTITIES:
        return False
    ended = project.jobs.filter(kind=FORECAST_JOB).exclude(state__in=Job.UNFINISHED)
    return not ended.filter(params__revision=project.revision).exists()


def await_forecast(project: Project) -> None:
    """A short wait, which is enough for most tables."""
    until = time.monotonic() + WAIT_SECONDS * job_workers_alive()
    while is_unread(project) and time.monotonic() < until:
        time.sleep(0.1)
