"""Simulated workers who run cycles at once, and what that costs the server."""

import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Protocol

import httpx
import polars as pl
import psutil

MOST_WORKERS, MOST_CYCLES, MOST_SECONDS = 1000, 100_000, 1800
HIT_SIZE, OVERLAP = 10, 5

# One worker's "next HIT, submit". It returns False when there is no more work, and raises on any error.
Cycle = Callable[[], bool]


class Server(Protocol):
    def processes(self) -> tuple[list[int], list[int]]:
        """The ids of the application's and the database's first processes."""

    def load(self, table: pl.DataFrame) -> float:
        """Open a project with as many HITs as the table has rows. Returns the CPU seconds of the import."""

    def join(self, name: str) -> Cycle: ...

    def settle(self) -> None:
        """Wait for what the first answers have set off once, such as loading a library."""

    def stored(self) -> int:
        """The answers that the project holds."""


@dataclass(frozen=True)
class Tally:
    cycles: int
    errors: list[str]
    slowest: float


def client(port: int, **options: Any) -> httpx.Client:
    """Only a port can be given, so the load cannot be aimed at another machine."""
    return httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=600, trust_env=False, verify=False, **options)


def drive(workers: Sequence[Cycle], cycles_each: int, seconds: float = MOST_SECONDS) -> Tally:
    """Run every worker at once, with no pause and no second try."""
    if len(workers) > MOST_WORKERS or seconds > MOST_SECONDS:
        raise ValueError(f"The driver runs at most {MOST_WORKERS} workers for {MOST_SECONDS} seconds.")
    deadline = time.monotonic() + seconds
    durations: list[float] = []
    errors: list[str] = []

    def work(cycle: Cycle) -> None:
        for _ in range(cycles_each):
            if (start := time.monotonic()) > deadline or len(durations) + len(errors) >= MOST_CYCLES:
                return
            try:
                if not cycle():
                    return
                durations.append(time.monotonic() - start)
            except httpx.HTTPError as error:
                errors.append(repr(error))

    with ThreadPoolExecutor(len(workers)) as pool:
        list(pool.map(work, workers))
    return Tally(len(durations), errors, max(durations, default=0))


def cpu_seconds(pids: Iterable[int]) -> float:
    """User and system time of these processes and all their descendants, living or ended."""
    total = 0.0
    for root in map(psutil.Process, pids):
        for process in (root, *root.children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                used = process.cpu_times()
                total += used.user + used.system + used.children_user + used.children_system
    return total


def server_seconds(server: Server) -> float:
    return sum(map(cpu_seconds, server.processes()))
