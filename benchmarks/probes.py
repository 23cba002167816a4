"""Look-alikes that must stay apart, and plain matches that must be found, with no answers and after ten.

python -m benchmarks.probes [--cases FOLDER] [--answers 0 10]
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl

from aggregation.maths.metrics import pairwise
from aggregation.maths.pairs.votes import Votes
from benchmarks.lookalikes import WITH_FAMILIES
from benchmarks.output import print_table
from benchmarks.record_sets import RecordSet
from benchmarks.tables import careful_answers
from learning.engine.workflow import Workflow

SEEDS = range(300, 304)
"""The general scorer was fitted, and the rules for parting were tuned, on lower ones."""


def probes_of(frame: pl.DataFrame) -> pl.DataFrame:
    """The first rows of every two entities that were made to look alike."""
    firsts = frame.unique("entity", keep="first", maintain_order=True).select("id", "family")
    pairs = firsts.join(firsts, on="family").filter(pl.col("id") < pl.col("id_right"))
    return pairs.select(left="id", right="id_right")


def generated() -> Iterator[tuple[str, pl.DataFrame, pl.DataFrame]]:
    for name, make in WITH_FAMILIES.items():
        for seed in SEEDS:
            frame = make(seed)
            yield f"{name} {seed}", frame.drop("family"), probes_of(frame)


def cases(folder: Path) -> Iterator[tuple[str, pl.DataFrame, pl.DataFrame]]:
    for case in sorted(path.parent for path in folder.glob("*/probes.csv")):
        items, truth, probes = (
            pl.read_csv(case / f"{name}.csv", infer_schema=False) for name in ("items", "truth", "probes")
        )
        yield case.name, items.join(truth, on="id"), probes


def scores(frame: pl.DataFrame, probes: pl.DataFrame, answers: tuple[int, ...]) -> Iterator[float]:
    """After each number of answers, the share of the probes that are right, and the pairwise F1 of the whole table."""
    records = RecordSet.of(frame)
    left, right = (records.items.codes(probes[side]) for side in ("left", "right"))
    for flow in careful_answers(Workflow(records.items, Votes.none(len(frame))).given(), records.truth, answers):
        labels = flow.entities.labels
        yield float(np.mean((labels[left] == labels[right]) == (records.truth[left] == records.truth[right])))
        yield pairwise(records.truth, labels).f1


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=Path, help="folders with items.csv, truth.csv and probes.csv")
    parser.add_argument("--answers", type=int, nargs="+", default=[0, 10])
    options = parser.parse_args()
    tables = cases(options.cases) if options.cases else generated()
    header = ["Table", *(f"{what}, {count} answers" for count in options.answers for what in ("Probes right", "F1"))]
    rows = ([name, *scores(frame, probes, tuple(options.answers))] for name, frame, probes in tables)
    print_table("One careful simulated person", header, rows)


if __name__ == "__main__":
    main()
