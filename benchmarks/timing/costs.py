"""What a step costs: time, peak memory and SQL statements."""

import cProfile
import gc
import os
import pstats
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from django.db import connection

PROFILE_LINES = 60
# A child inherits its parent's peak memory, so a command is started by a small process that reports on it.
REPORTER = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(used.ru_utime + used.ru_stime, used.ru_maxrss)
"""


@dataclass(frozen=True, order=True)
class Cost:
    seconds: float
    megabytes: int
    statements: int = 0

    def __str__(self) -> str:
        duration = f"{self.seconds * 1000:.0f} ms" if self.seconds < 1 else f"{self.seconds:.1f} s"
        return f"{duration}, {self.megabytes} MB" + (f", {self.statements}" if self.statements else "")


@dataclass
class Meter:
    profile: str = ""
    costs: dict[str, Cost] = field(default_factory=dict)

    @contextmanager
    def step(self, name: str) -> Iterator[None]:
        """Record what the body costs in this process, and the time that it costs PostgreSQL."""
        statements = 0

        def count(execute: Callable[..., Any], *arguments: Any) -> Any:
            nonlocal statements
            statements += 1
            return execute(*arguments)

        # This makes Linux forget the peak so far.
        Path("/proc/self/clear_refs").write_text("5")
        with connection.execute_wrapper(count), self._profiled(name):
            start = _cpu_seconds()
            yield
            seconds = _cpu_seconds() - start
        peak = int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])
        self.costs[name] = Cost(seconds, peak >> 10, statements)

    def repeated(self, name: str, work: Callable[[], object], times: int = 3) -> list[Cost]:
        """Record the median, and return every cost in turn."""
        gc.collect()
        costs = []
        for _ in range(times):
            with self.step(name):
                work()
            costs.append(self.costs[name])
        self.costs[name] = sorted(costs)[times // 2]
        return costs

    def command(self, name: str, *arguments: object) -> None:
        """Record what a `crowdlink` command costs from start to end."""
        command = [sys.executable, "-c", REPORTER, sys.executable, "-m", "crowdlink", *map(str, arguments)]
        seconds, kilobytes = subprocess.check_output(command).split()
        self.costs[name] = Cost(float(seconds), int(kilobytes) >> 10)

    @contextmanager
    def _profiled(self, name: str) -> Iterator[None]:
        if not self.profile or self.profile not in name:
            yield
            return
        with cProfile.Profile() as profile:
            yield
        print(f"\n{name}")
        pstats.Stats(profile).strip_dirs().sort_stats("cumulative").print_stats(PROFILE_LINES)


def _cpu_seconds() -> float:
    used = os.times()
    return time.process_time() + used.children_user + used.children_system + _postgres_seconds()


def _postgres_seconds() -> float:
    if connection.vendor != "postgresql":
        return 0
    process = Path(f"/proc/{connection.connection.info.backend_pid}")
    if not process.exists() or (process / "comm").read_text() != "postgres\n":
        raise RuntimeError("PostgreSQL must run on this machine and in no container, or its time cannot be read.")
    return int((process / "schedstat").read_text().split()[0]) / 1e9
