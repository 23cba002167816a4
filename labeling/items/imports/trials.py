"""Trying an import: all of it runs but the storing, so that the check page finds whatever the import would."""

import time
from typing import Any

from labeling.errors import InputError
from labeling.models import Job, Project
from labeling.runtime.jobs.attempts import HANDLERS, Attempt, job_handler
from labeling.runtime.jobs.queue import enqueue
from labeling.runtime.jobs.recovery import job_workers_alive

TRIAL_JOB = "try-import"
WAIT_SECONDS = 3


class _PassedError(Exception):
    """The trial has got as far as it may."""


def find_trial(project: Project, kind: str, params: dict[str, Any]) -> Job | None:
    """The trial of this import, unless the project has changed since."""
    trials = project.jobs.filter(kind=TRIAL_JOB, params__upload=params["upload"])
    return next((job for job in trials if job.params == _trying(project, kind, params)), None)


def queue_trial(project: Project, kind: str, params: dict[str, Any]) -> Job:
    if job := find_trial(project, kind, params):
        return job
    drop_trials(project, params["upload"])
    return enqueue(TRIAL_JOB, project, _trying(project, kind, params))


def _trying(project: Project, kind: str, params: dict[str, Any]) -> dict[str, Any]:
    return params | {"trying": kind, "revision": project.revision}


def drop_trials(project: Project, upload: int) -> None:
    """One that is under way stops at its next step, and so holds up nothing."""
    project.jobs.filter(kind=TRIAL_JOB, params__upload=upload).delete()


def awaited(trial: Job) -> Job:
    """The trial after a short wait, which is enough for most files."""
    until = time.monotonic() + WAIT_SECONDS * job_workers_alive()
    while trial.state in Job.UNFINISHED and time.monotonic() < until:
        time.sleep(0.1)
        trial = Job.objects.filter(pk=trial.pk).first() or trial
    return trial


def is_trial(attempt: Attempt) -> bool:
    return attempt.job.kind == TRIAL_JOB


def end_if_trial(attempt: Attempt) -> None:
    """An import calls this once it has set its result, and before it stores anything."""
    if is_trial(attempt):
        raise _PassedError


@job_handler(TRIAL_JOB)
def try_import(attempt: Attempt) -> None:
    """The result is the import's, or else has the `problem` that the import would fail with."""
    try:
        HANDLERS[attempt.params["trying"]](attempt)
    except _PassedError:
        return
    except InputError as error:
        attempt.result = {"problem": str(error).replace("\0", "")}
