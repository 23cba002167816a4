"""Time every feature through each interface that offers it, on a small input and on larger ones. Needs Linux."""

import argparse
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
    "jobs-records": Part("jobs", "records", 200, "records"),
    "jobs-pages": Part("jobs", "pages", 50, "pages"),
    "jobs-names": Part("jobs", "names", 50, "queries"),
    "files-records": Part("on_files", "records", 100, "records"),
    "files-pages": Part("on_files", "pages", 20, "pages"),
    "files-names": Part("on_files", "names", 50, "queries"),
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.timing", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"{', '.join(PARTS)}, or how their names begin")
    parser.add_argument("--times", type=int, nargs="+", default=GROWTH, help="sizes, as multiples of the smallest")
    parser.add_argument("--postgres", default="", metavar="URL", help="a server on which to make a scratch database")
    parser.add_argument("--profile", default="", metavar="STEP", help="profile the steps whose names hold this")
    options = parser.parse_args()
    if unknown := [start for start in options.parts if not any(name.startswith(start) for name in PARTS)]:
        parser.error(f"There is no part {unknown[0]!r}.")
    for name, part in PARTS.items():
        if name.startswith(tuple(options.parts) or ""):
            report(name, part, options)


def report(name: str, part: Part, options: argparse.Namespace) -> None:
    sizes = sorted({part.smallest * times for times in options.times})
    # A fresh process for each size, so that it inherits neither memory nor caches.
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        columns = [pool.submit(measure, part, size, options.postgres, options.profile).result() for size in sizes]
    steps = dict.fromkeys(step for column in columns for step in column)
    clock = "elapsed" if options.postgres else "CPU"
    print_table(
        f"{name}: {clock} time, peak memory, SQL statements",
        ["step", *(f"{size:,} {part.unit}" if size else "cost" for size in sizes)],
        ([step, *(column.get(step, "") for column in columns)] for step in steps),
    )


def measure(part: Part, size: int, postgres: str, profile: str) -> dict[str, Cost]:
    meter = Meter(elapsed=bool(postgres), profile=profile)
    with scratch_server(postgres):
        # A part imports models, so Django is set up first.
        import_module(f"benchmarks.timing.{part.module}").measure(meter, part.subject, size)
    return meter.costs


if __name__ == "__main__":
    # Under this name the spawned processes can find `measure`.
    import_module("benchmarks.timing.__main__").main()
