"""The parts of the benchmark, and running one at several sizes."""

from collections.abc import Iterable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from importlib import import_module
from multiprocessing import get_context

from benchmarks.output import print_table
from benchmarks.timing.costs import Cost, Meter
from benchmarks.timing.scratch import scratch_server

GROWTH = (1, 10, 100)


@dataclass(frozen=True)
class Part:
    module: str
    subject: str = ""
    smallest: int = 0
    unit: str = ""


PARTS = {
    "start": Part("starts"),
    "visits-records": Part("visits", "clustering", 10_000, "answers"),
    "visits-names": Part("visits", "rank10", 10_000, "answers"),
    "match": Part("matching", "records", 1000, "records"),
    "formats": Part("formats", "records", 500, "items or answers"),
    "jobs-records": Part("jobs", "records", 200, "records"),
    "jobs-pages": Part("jobs", "pages", 50, "pages"),
    "jobs-names": Part("jobs", "names", 50, "queries"),
    "linking": Part("linking", "records", 500, "records"),
    "files-records": Part("on_files", "records", 100, "records"),
    "files-pages": Part("on_files", "pages", 20, "pages"),
    "files-names": Part("on_files", "names", 50, "queries"),
}


def report(name: str, times: Iterable[int] = GROWTH, postgres: str = "", profile: str = "") -> None:
    part = PARTS[name]
    sizes = sorted({part.smallest * factor for factor in times})
    # A fresh process for each size, so that it inherits neither memory nor caches.
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        columns = [pool.submit(measure, part, size, postgres, profile).result() for size in sizes]
    steps = dict.fromkeys(step for column in columns for step in column)
    print_table(
        f"{name}: CPU time, peak memory, SQL statements",
        ["step", *(f"{size:,} {part.unit}" if size else "cost" for size in sizes)],
        ([step, *(column.get(step, "") for column in columns)] for step in steps),
    )


def measure(part: Part, size: int, postgres: str, profile: str) -> dict[str, Cost]:
    meter = Meter(profile)
    with scratch_server(postgres):
        # A part imports models, so Django is set up first.
        import_module(f"benchmarks.timing.{part.module}").measure(meter, part.subject, size)
    return meter.costs
