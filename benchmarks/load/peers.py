"""Server CPU a cycle, and for an import, beside Label Studio and Potato: `python -m benchmarks.load.peers`."""

import argparse
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.load.driver import Server, cpu_seconds, drive
from benchmarks.load.label_studio import LabelStudio
from benchmarks.load.ours import Crowdlink
from benchmarks.load.potato import Potato
from benchmarks.output import print_table
from benchmarks.people import people
from tests.harness.deployments import Embedded, Production

WORKERS = 16
HEADER = ["Server", "HITs", "Import, CPU s", "Cycles", "Errors", "Application, ms", "Database, ms", "CPU ms a cycle"]


def measure(name: str, server: Server, options: argparse.Namespace) -> Iterator[list[object]]:
    for size in options.hits:
        importing = server.load(people(size).drop("entity"))
        workers = [server.join(f"w{size}-{number}") for number in range(WORKERS)]
        warm_up = drive(workers, 10, options.seconds / 5)
        server.settle()
        before = [cpu_seconds(pids) for pids in server.processes()]
        tally = drive(workers, options.cycles, options.seconds)
        used = [cpu_seconds(pids) - start for pids, start in zip(server.processes(), before, strict=True)]
        if not tally.cycles or server.stored() < warm_up.cycles + tally.cycles:
            raise RuntimeError(f"{name} stored {server.stored()} answers of {tally.cycles} cycles: {tally.errors[:3]}")
        # A cycle that failed has used CPU too, so it is counted.
        each = [f"{1000 * seconds / (tally.cycles + len(tally.errors)):.1f}" for seconds in (*used, sum(used))]
        yield [name, f"{size:,}", f"{importing:.2f}", tally.cycles, len(tally.errors), *each]


def rows(options: argparse.Namespace, folder: Path) -> Iterator[list[object]]:
    for name, kind in (("SQLite", Embedded), ("PostgreSQL", Production)):
        with kind(folder / name) as deployment:
            yield from measure(f"Crowdlink, {name}", Crowdlink(deployment), options)
    for name, peer, python in (("Potato", Potato, options.potato), ("Label Studio", LabelStudio, options.label_studio)):
        if python:
            with peer(python.absolute(), folder / peer.__name__) as server:
                yield from measure(name, server, options)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--potato", type=Path, help="the Python of an environment that has potato-annotation")
    parser.add_argument("--label-studio", type=Path, help="the Python of one that has label-studio and gunicorn")
    parser.add_argument("--hits", type=int, nargs="+", default=[1000, 50_000])
    parser.add_argument("--cycles", type=int, default=100, help="the most that each worker does")
    parser.add_argument("--seconds", type=float, default=30, help="after which no cycle is begun")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        print_table(f"{WORKERS} simulated workers at once", HEADER, rows(options, Path(folder)))


if __name__ == "__main__":
    main()
