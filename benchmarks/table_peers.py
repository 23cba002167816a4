"""The model on tables of records, with no labels and with 200, beside Splink and dedupe."""

import argparse
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl

from aggregation.maths.pairs.votes import Votes
from benchmarks.labels import PICKED
from benchmarks.output import print_table, timed
from benchmarks.record_sets import RecordSet, table
from benchmarks.tables import leave_out
from labeling.maths.arrays import Ints, Pairs
from labeling.maths.groups import pairs_within
from learning.engine.workflow import Workflow
from learning.maths.evidence import pair_evidence

SPLINK_TABLES = ("chicago_ece", "cora", "fodors_zagats", "febrl3", "febrl4")
DEDUPE_TABLES = ("abt_buy", "chicago_ece", "cora")


def without_labels(records: RecordSet) -> Ints:
    return Workflow(records.items, Votes.none(len(records.items))).entities.labels


def with_labels(records: RecordSet, labels: pl.DataFrame) -> Ints:
    """The trained model's own entities, in which the labelled pairs get no special treatment."""
    return Workflow.applying(
        Workflow(records.items, Votes.from_frame(labels, records.items.ids)).train(), records.items
    ).entities.labels


def f1(records: RecordSet, entities: Ints, *labels: pl.DataFrame) -> float:
    """Pairwise F1 of the entities, on all pairs but the labelled ones."""
    seen = Pairs.of()
    for frame in labels:
        seen |= Pairs.of(records.items.codes(frame["left"]), records.items.codes(frame["right"]))
    true, found = (np.setdiff1d(Pairs.of(*pairs_within(of)).keys, seen.keys) for of in (records.truth, entities))
    return 2 * len(np.intersect1d(true, found)) / (len(true) + len(found))


def peer(python: str, tool: str, name: str) -> tuple[Ints, list[pl.DataFrame], float]:
    """A peer's entities, any labels that it asked for, and its CPU seconds. It gets the text cleaned as ours is."""
    frame = table(name).select(
        pl.all().str.to_lowercase().str.replace_all(r"\W+", " ").str.strip_chars().replace("", None)
    )
    with tempfile.TemporaryDirectory() as folder:
        given, entities, asked = (Path(folder) / file for file in ("table.csv", "entities.csv", "asked.csv"))
        frame.write_csv(given)
        script = Path(__file__).parent / "linkers" / f"run_{tool}.py"
        seconds = float(subprocess.check_output([python, script, name, given, entities, asked]).split()[-1])
        labels = [pl.read_csv(asked, infer_schema=False)] if asked.exists() else []
        return RecordSet.of(pl.read_csv(entities, infer_schema=False)).truth, labels, seconds


def beside_peer(tool: str, python: str, name: str, records: RecordSet) -> list[object]:
    labels = PICKED["doubtful pairs"](records, pair_evidence(records.items), np.random.default_rng(0))
    theirs, their_labels, their_seconds = peer(python, tool, name)
    alone, alone_seconds = timed(lambda: without_labels(records))
    trained, trained_seconds = timed(lambda: with_labels(records, labels))
    scores = [f1(records, entities, labels, *their_labels) for entities in (theirs, alone, trained)]
    return [
        *(scores[0], f"{their_seconds:.1f}"),
        *(scores[1], f"{their_seconds / alone_seconds:.1f}x"),
        *(scores[2], f"{their_seconds / trained_seconds:.1f}x"),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--splink", metavar="PYTHON", help="an interpreter that has splink")
    parser.add_argument("--dedupe", metavar="PYTHON", help="an interpreter that has dedupe")
    parser.add_argument("--left-out", type=Path, metavar="DIR", help="as for benchmarks.tables")
    options = parser.parse_args()

    def rows(tool: str, python: str, names: tuple[str, ...]) -> Iterator[list[object]]:
        for name in names:
            leave_out(name, options.left_out)
            yield [name, *beside_peer(tool, python, name, RecordSet.of(table(name)))]

    for tool, python, names in (("splink", options.splink, SPLINK_TABLES), ("dedupe", options.dedupe, DEDUPE_TABLES)):
        if python:
            header = ["table", f"{tool} F1", "its CPU s", "ours, no labels", "faster", "ours, 200 labels", "faster"]
            print_table(f"Beside {tool}", header, rows(tool, python, names))


if __name__ == "__main__":
    main()
