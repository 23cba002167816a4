"""What it costs to add a few rows to a table that was resolved before, and what becomes of the old rows."""

import argparse
import resource
import subprocess
import tempfile
import time
from contextlib import nullcontext
from pathlib import Path

import numpy as np
import polars as pl

from aggregation.maths.metrics import pairwise
from aggregation.maths.pairs.votes import Votes
from benchmarks.output import print_table
from benchmarks.people import people
from benchmarks.record_sets import RecordSet, table
from benchmarks.timing.scratch import scratch_server
from crowdlink.server.children import command
from labeling.maths.arrays import Ints
from learning.engine.workflow import Workflow

NEW_SHARE = 0.01
TABLES = ("fake_1000", "cora", "abt_buy", "historical_5k", "febrl4")


def regrouped(before: Ints, after: Ints) -> int:
    """How many rows are no longer with the same others."""
    sizes = [pl.len().over(by) for by in ("before", "after", ["before", "after"])]
    differs = (sizes[0] != sizes[2]) | (sizes[1] != sizes[2])
    return int(pl.DataFrame({"before": before, "after": after}).select(differs.sum()).item())


def stability_row(name: str) -> list[object]:
    records = RecordSet.of(table(name))
    rows = len(records.items)
    old = np.sort(np.random.default_rng(0).permutation(rows)[round(NEW_SHARE * rows) :])
    first = Workflow(records.items.take(old), Votes.none(len(old)))
    later = [
        Workflow(records.items, Votes.none(rows), earlier=earlier).entities.labels
        for earlier in (lambda: first.evidence, lambda: None)
    ]
    moved = [regrouped(first.entities.labels, labels[old]) for labels in later]
    return [name, rows - len(old), *moved, *(pairwise(records.truth, labels).f1 for labels in later)]


def cost_row(rows: int) -> list[object]:
    everyone = people(rows + round(NEW_SHARE * rows), seed=7).drop("entity")
    with tempfile.TemporaryDirectory() as folder:
        everyone.head(rows).write_csv(Path(folder, "may.csv"))
        everyone.write_csv(Path(folder, "june.csv"))
        first = _cpu_seconds(folder, "dedupe", "may.csv", "--out", "may")
        second = _cpu_seconds(folder, "dedupe", "june.csv", "--previous", "may", "--out", "june")
    return _with_shares(rows, first, second)


def server_row(rows: int) -> list[object]:
    """Each upload with all the jobs that follow it: indexing, the run, and the comparison of methods."""
    # These need Django to be set up.
    from benchmarks.timing.clients import Requester, finish_jobs, rest_path
    from labeling.models import Project
    from labeling.projects.life import create_project
    from labeling.projects.searching import queue_indexing

    everyone, requester = people(rows + round(NEW_SHARE * rows), seed=7).drop("entity"), Requester()
    project, seconds = create_project(requester.user, name="people"), []
    moved = everyone.gather_every(round(1 / NEW_SHARE)).with_columns(pl.col("street", "phone").shuffle(seed=0))
    for part, mode in ((everyone.head(rows), "add"), (everyone.slice(rows), "add"), (moved, "update")):
        content, start = part.write_csv().encode(), time.process_time()
        requester.upload(rest_path(project, "items/"), content, mode=mode)
        requester.start(project, "runs/")
        queue_indexing(Project.objects.all())
        finish_jobs()
        seconds.append(time.process_time() - start)
    return _with_shares(rows, *seconds)


def _with_shares(rows: int, first: float, *later: float) -> list[object]:
    return [f"{rows:,}", f"{first:.1f}", *(cell for each in later for cell in (f"{each:.1f}", f"{each / first:.1%}"))]


def _cpu_seconds(folder: str, *arguments: str) -> float:
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    subprocess.run(command(*arguments), cwd=folder, check=True, capture_output=True)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="*", default=[100_000])
    parser.add_argument("--tables", nargs="*", default=TABLES)
    parser.add_argument("--server", action="store_true", help="through REST, on SQLite, in place of the command")
    options = parser.parse_args()
    header = ["table", "new rows", "old rows regrouped", "if read afresh", "F1", "if read afresh"]
    print_table("Adding 1% of the rows, with no answers", header, map(stability_row, options.tables))
    header = ["rows", "first run, CPU s", "with 1% more", "share", *(["with 1% changed", "share"] * options.server)]
    with scratch_server() if options.server else nullcontext():
        print_table("From upload to results", header, map(server_row if options.server else cost_row, options.rows))


if __name__ == "__main__":
    main()
