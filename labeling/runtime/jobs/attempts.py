"""Running a job: the claim, the heartbeat, and publishing only while the claim holds."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import Error, IntegrityError, connection, transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from labeling.errors import InputError
from labeling.models import Job
from labeling.runtime.jobs.queue import any_queued, fairest_first, ready_jobs, send_ready

log = logging.getLogger(__name__)

Handler = Callable[["Attempt"], None]
HANDLERS: dict[str, Handler] = {}
_running: set["Attempt"] = set()
# A long job keeps its worker for at least a turn, and gives way only to a job that has had to wait.
TURN_SECONDS, NOTICEABLE_WAIT = 10.0, timedelta(seconds=2)


def job_handler(kind: str) -> Callable[[Handler], Handler]:
    """Register a kind of job. `InputError` fails it for good; any other exception leads to a retry."""

    def register(handler: Handler) -> Handler:
        HANDLERS[kind] = handler
        return handler

    return register


class ClaimLostError(Exception):
    """The job was given to another attempt, or deleted with its project."""


class Attempt:
    """One try at a job. A handler writes through `holding` and ends with `publishing`."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self.project = job.project
        self.params: dict[str, Any] = job.params
        self.result: dict[str, Any] = {}
        self._row = Job.objects.filter(pk=job.pk, attempts=job.attempts, state=Job.State.RUNNING)
        self._reported_at = 0.0
        self._turn_ends_at = time.monotonic() + TURN_SECONDS

    def progress(self, share: float, message: str) -> None:
        if time.monotonic() - self._reported_at > 0.5:
            self._reported_at = time.monotonic()
            self._write(progress=min(share, 0.99), message=message)

    def remember(self, **params: Any) -> None:
        """Add to the job's parameters. Unlike the result, they are there also if the job fails."""
        self.params.update(params)
        self._write(params=self.params)

    @contextmanager
    def holding(self) -> Iterator[None]:
        """A transaction in which this attempt is sure to hold the claim."""
        with transaction.atomic():
            self._write()
            yield

    @contextmanager
    def publishing(self) -> Iterator[None]:
        """The last transaction. The job is done exactly when its effects are, so a crash cannot repeat them."""
        with self.holding():
            yield
            self._write(**self._done())

    def run(self) -> None:
        started = time.monotonic()
        try:
            with self._heartbeat():
                HANDLERS[self.job.kind](self)
            self._row.update(**self._done())
            log.info("%s of project %s took %.1f s.", self.job, self.job.project_id, time.monotonic() - started)
        except ClaimLostError:
            log.warning("%s was taken over or deleted, so this attempt stops.", self.job)
        except InputError as error:
            self.give_up(str(error), retry=False)
        except Exception as error:
            log.exception("%s failed on attempt %s.", self.job, self.job.attempts)
            if not connection.is_usable():
                connection.close()
            self.give_up(f"{type(error).__name__}: {error}", retry=True)

    def give_up(self, error: str, *, retry: bool, not_within: float = 0) -> None:
        """End this attempt. The job is tried again, each time after a longer wait, until its limit."""
        now = timezone.now()
        error = error.replace("\0", "")[:2000]
        failures = self.job.attempts - self.job.handed_back
        if retry and failures < self.job.max_attempts:
            wait = timedelta(seconds=max(4 ** (failures - 1), not_within))
            self._row.update(state=Job.State.QUEUED, error=error, sent_at=None, not_before=now + wait)
        else:
            stopped = f"Stopped after attempt {failures}. " if retry else ""
            self._row.update(state=Job.State.FAILED, error=stopped + error, finished_at=now)

    def hand_back(self) -> None:
        """Put the job at the back of the queue. It is not the job's fault, so no attempt is used up."""
        requeue(self._row)

    def should_give_way(self) -> bool:
        """For a job that can stop and go on later: whether it has had its turn while another project's waits."""
        if time.monotonic() < self._turn_ends_at:
            return False
        waiting = ready_jobs().filter(not_before__lt=timezone.now() - NOTICEABLE_WAIT)
        if waiting.exclude(project=self.job.project_id).exclude(lane=Job.Lane.QUICK).exists():
            return True
        self._turn_ends_at = time.monotonic() + NOTICEABLE_WAIT.total_seconds()
        return False

    def _done(self) -> dict[str, Any]:
        ended = {"state": Job.State.DONE, "progress": 1, "finished_at": timezone.now()}
        return {**ended, "result": self.result, "message": "", "error": ""}

    def _write(self, **fields: Any) -> None:
        if not self._row.update(heartbeat_at=timezone.now(), **fields):
            raise ClaimLostError

    @contextmanager
    def _heartbeat(self) -> Iterator[None]:
        stop = threading.Event()

        def beat() -> None:
            while not stop.wait(settings.JOB_STALE_SECONDS / 6):
                # The database may be restarting. The next beat connects again.
                with suppress(Error):
                    self._row.update(heartbeat_at=timezone.now())
                connection.close()

        threading.Thread(target=beat, daemon=True).start()
        _running.add(self)
        try:
            yield
        finally:
            _running.remove(self)
            stop.set()


def requeue(running: QuerySet[Job]) -> None:
    """Their attempts lose the claim, and are not counted."""
    running.update(state=Job.State.QUEUED, sent_at=None, not_before=timezone.now(), handed_back=F("handed_back") + 1)


def hand_back_running() -> None:
    """For a process that is shutting down."""
    for attempt in list(_running):
        attempt.hand_back()


def claim_job(pk: int) -> Attempt | None:
    """Take the job if its turn has come and nobody else has it."""
    job = ready_jobs().filter(pk=pk).select_related("project").first()
    if job is None:
        return None
    unclaimed = Job.objects.filter(pk=pk, state=Job.State.QUEUED, attempts=job.attempts)
    job.attempts += 1
    try:
        with transaction.atomic():
            won = unclaimed.update(state=Job.State.RUNNING, attempts=job.attempts, heartbeat_at=timezone.now())
    except IntegrityError:
        # Another job of this project and lane started between our two statements.
        return None
    job.project.refresh_from_db()
    return Attempt(job) if won else None


def run_job(pk: int) -> bool:
    """Run the job, unless it cannot be claimed. A message that is delivered twice so does nothing."""
    attempt = claim_job(pk)
    if attempt is None:
        return False
    if not attempt.job.serial:
        # Its message has left the queue, which makes room for the project's next.
        send_ready(attempt.job.project_id)
    attempt.run()
    send_ready(attempt.job.project_id)
    return True


def run_next(*lanes: str) -> bool:
    """Run a job that is ready, in these lanes or in any. False if there was none."""
    if not any_queued():
        return False
    ready = fairest_first(ready_jobs().filter(lane__in=lanes or Job.Lane.values))
    return any(run_job(pk) for pk in list(ready.values_list("pk", flat=True)[:10]))
