"""From a large file to its entities with no answers: `crowdlink dedupe` beside Splink, each as a whole process."""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import polars as pl

from aggregation.maths.metrics import pairwise
from benchmarks.output import print_table, timed_with_children
from benchmarks.people import people
from benchmarks.record_sets import RecordSet, table
from benchmarks.scale import SEED
from benchmarks.tables import leave_out

SPLINK = Path(__file__).parent / "linkers" / "run_splink.py"


def measured(command: list[str | Path], written: Path, frame: pl.DataFrame) -> tuple[float, float, float]:
    """CPU seconds, seconds on the clock, and the pairwise F1 of the entities that the command writes."""
    start = time.perf_counter()
    cpu = timed_with_children(lambda: subprocess.run(command, check=True, capture_output=True))
    clock = time.perf_counter() - start
    found = pl.read_csv(written, infer_schema=False).select("id", "entity")
    return cpu, clock, pairwise(RecordSet.of(frame).truth, RecordSet.of(found).truth).f1


def side_by_side(python: str, name: str, frame: pl.DataFrame) -> list[object]:
    with tempfile.TemporaryDirectory() as folder:
        given, written = Path(folder, "table.csv"), Path(folder, "out", "entities.csv")
        frame.select(pl.all().replace("", None)).write_csv(given)
        command = Path(sys.executable).with_name("crowdlink")
        ours = measured([command, "dedupe", given, "--out", written.parent], written, frame)
        theirs = measured([python, SPLINK, name, given, written], written, frame)
    cells = [cell for cpu, clock, f1 in (ours, theirs) for cell in (f1, f"{cpu:.1f}", f"{clock:.1f}")]
    return [name, f"{len(frame):,}", *cells, f"{theirs[0] / ours[0]:.2f}x"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("splink", metavar="PYTHON", help="an interpreter that has splink")
    parser.add_argument("--people", type=int, nargs="*", default=[1_000_000], help="sizes of generated tables")
    parser.add_argument("--left-out", type=Path, metavar="DIR", help="as for benchmarks.tables")
    options = parser.parse_args()
    leave_out("historical_5k", options.left_out)
    sizes = [("historical_50k", 0), *(("people", rows) for rows in options.people)]
    rows = (
        side_by_side(options.splink, name, people(size, seed=SEED) if size else table(name)) for name, size in sizes
    )
    header = ["table", "rows", "F1", "CPU s", "clock s", "Splink's F1", "CPU s", "clock s", "its CPU over ours"]
    print_table("Beside Splink", header, rows)


if __name__ == "__main__":
    main()
