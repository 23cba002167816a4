"""Child processes that are restarted when they die, and that end when their parent does."""

import logging
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import psutil

log = logging.getLogger(__name__)

PARENT_VARIABLE = "CROWDLINK_PARENT_PID"


def command(*arguments: str) -> list[str]:
    """The `crowdlink` command of this installation. -P keeps the current folder's files from shadowing ours."""
    return [sys.executable, "-P", "-m", "crowdlink", *arguments]


@contextmanager
def supervised(*commands: list[str]) -> Iterator[None]:
    os.environ[PARENT_VARIABLE] = str(os.getpid())
    stop = threading.Event()
    threads = [threading.Thread(target=_keep_running, args=(arguments, stop)) for arguments in commands]
    for thread in threads:
        thread.start()
    try:
        yield
    finally:
        stop.set()
        for thread in threads:
            thread.join()


def end_with_parent() -> None:
    """In a child of `serve`: stop if it is killed, so that no orphan keeps the port or a job."""
    if parent := os.environ.get(PARENT_VARIABLE):
        threading.Thread(target=_watch_parent, args=(int(parent),), daemon=True).start()


def lower_priority() -> None:
    process = psutil.Process()
    process.nice(psutil.BELOW_NORMAL_PRIORITY_CLASS if sys.platform == "win32" else process.nice() + 5)


def _keep_running(arguments: list[str], stop: threading.Event) -> None:
    while not stop.is_set():
        with subprocess.Popen(arguments, stdin=subprocess.DEVNULL) as child:
            while child.poll() is None and not stop.wait(0.5):
                pass
            child.terminate()
        if not stop.wait(1):
            log.warning("A job runner ended with the status %s, and is started again.", child.returncode)


def _watch_parent(parent: int) -> None:
    # Not `getppid`: in a virtual environment on Windows, a launcher stands between the two.
    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(parent)
        while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.5)
    os.kill(os.getpid(), signal.SIGTERM)
    time.sleep(10)
    os._exit(1)
