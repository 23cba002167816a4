"""Pairwise F1 on tables of records, as one careful simulated person answers HITs, with default settings."""

import argparse
import os
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import polars as pl

from aggregation.maths.metrics import pairwise
from aggregation.maths.pairs.votes import Votes
from benchmarks.output import print_table
from benchmarks.record_sets import FAMILIES, GENERATED, UNFITTED, RecordSet, family_of, table
from labeling.maths.arrays import Ints
from learning.engine.workflow import Workflow
from learning.maths.planning.pace import room_for
from learning.maths.planning.rounds import Backlog
from learning.maths.records.general import OTHER_FILE

ANSWERS = (0, 10, 30, 100)


def leave_out(name: str, folder: Path | None) -> None:
    """From now on, here and in the servers started from here, use the scorer fitted without this table's family."""
    if folder:
        os.environ[OTHER_FILE] = str(folder.resolve() / f"{family_of(name)}.json")


def careful_answers(flow: Workflow, truth: Ints, points: tuple[int, ...] = ANSWERS) -> Iterator[Workflow]:
    """The workflow after each of these numbers of truthful answers, or where the planner stopped before that."""
    rows: list[tuple[str, str, str, str]] = []
    given, done, ids = 0, False, flow.items.ids
    for point in points:
        while given < point and not done:
            hits = flow.next_round(Backlog(crowd_size=1, room=room_for(given, 1))).hits
            # As on a server, the next HIT is taken while the last answer is being learnt from.
            for hit in hits[: min(2 + given // 20, point - given)]:
                rows += [("simulated", str(given), ids[item], str(truth[item])) for item in hit.tolist()]
                given += 1
            if not (done := not hits):
                answers = pl.DataFrame(rows, ["worker", "hit", "item", "group"], orient="row")
                flow = flow.given(Votes.from_frame(answers, ids))
        yield flow


def in_process(frame: pl.DataFrame, seed: int, points: tuple[int, ...] = ANSWERS) -> list[float]:
    records = RecordSet.of(frame)
    start = Workflow(records.items, Votes.none(len(frame))).given(seed=seed)
    return [pairwise(records.truth, flow.entities.labels).f1 for flow in careful_answers(start, records.truth, points)]


def through_a_server(frame: pl.DataFrame, seed: int, points: tuple[int, ...] = ANSWERS) -> list[float]:
    # Only this way needs the tests' harness, and with it Django.
    from benchmarks.table_server import answered_on_server
    from tests.harness.deployments import Embedded

    scorer = {OTHER_FILE: os.environ.get(OTHER_FILE, "")}
    with tempfile.TemporaryDirectory() as folder, Embedded(folder, **scorer) as server:
        return list(answered_on_server(server.requester(), frame, points, seed))


def rows(options: argparse.Namespace, run: Callable[..., list[float]]) -> Iterator[list[object]]:
    scores = []
    for name in options.kinds or options.tables:
        leave_out(name, options.left_out)
        scores.append(
            np.mean([run(table(name), seed, tuple(options.answers)) for seed in range(options.seeds)], axis=0)
        )
        yield [name, *scores[-1].tolist()]
    yield ["Mean", *np.mean(scores, axis=0).tolist()]
    yield ["Worst", *np.min(scores, axis=0).tolist()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", default=list(FAMILIES), help="by default the fourteen")
    parser.add_argument("--generated", dest="kinds", action="store_const", const=GENERATED, help="those kinds instead")
    parser.add_argument("--everyday", dest="kinds", action="store_const", const=UNFITTED, help="kinds never fitted on")
    parser.add_argument("--left-out", type=Path, metavar="DIR", help="as written by benchmarks.general_scorer")
    parser.add_argument("--server", action="store_true", help="through a running server, by its public calls")
    parser.add_argument("--seeds", type=int, default=1)
    parser.add_argument("--answers", type=int, nargs="+", default=ANSWERS)
    options = parser.parse_args()
    title = "Each table's family left out of the fitting" if options.left_out else "With the product's own scorer"
    header = ["Table", *(f"{count} answers" for count in options.answers)]
    print_table(title, header, rows(options, through_a_server if options.server else in_process))


if __name__ == "__main__":
    main()
