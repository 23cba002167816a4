"""The embedded job runner: threads that poll the job table, for a set-up with no Redis."""

import logging
import signal
import threading
import time
from collections.abc import Callable, Sequence
from functools import partial

from django.db import connection

from crowdlink.jobs import run_next
from crowdlink.pipeline.sweep import SWEEP_SECONDS, sweep
from labeling.models import Job
from labeling.runtime.jobs.attempts import hand_back_running

log = logging.getLogger(__name__)

THREADS: dict[str, int] = {Job.Lane.QUICK: 2, Job.Lane.SLOW: 2, Job.Lane.NETWORK: 2, Job.Lane.MONEY: 2}
POLL_SECONDS = 0.3
# A worker may be waiting for the next job, so a lane that has just had one is looked at more often for a while.
ALERT_POLL_SECONDS, ALERT_SECONDS = 0.04, 60
GRACE_SECONDS = 3


def run_jobs(lanes: Sequence[str]) -> None:
    """Work until told to stop. Whoever serves the quick lane also sweeps."""
    stop = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stop.set())
    loops: list[tuple[Callable[[], object], float]] = [
        (partial(run_next, lane), POLL_SECONDS) for lane in lanes for _ in range(THREADS[lane])
    ]
    if Job.Lane.QUICK in lanes:
        loops.append((sweep, SWEEP_SECONDS))
    threads = [threading.Thread(target=_repeat, args=(*loop, stop), daemon=True) for loop in loops]
    for thread in threads:
        thread.start()
    # On Windows, a wait with no time limit does not notice Ctrl+C.
    while not stop.wait(1):
        pass
    deadline = time.monotonic() + GRACE_SECONDS
    for thread in threads:
        thread.join(max(0, deadline - time.monotonic()))
    hand_back_running()


def _repeat(step: Callable[[], object], pause: float, stop: threading.Event) -> None:
    """Repeat the step, pausing whenever it found nothing to do."""
    alert_until = 0.0
    while not stop.is_set():
        try:
            if step():
                alert_until = time.monotonic() + ALERT_SECONDS
            else:
                stop.wait(ALERT_POLL_SECONDS if time.monotonic() < alert_until else pause)
        except Exception:
            # The database may be restarting or the disk full, and both can pass.
            log.exception("The job runner met an error and will go on.")
            connection.close()
            stop.wait(2)
