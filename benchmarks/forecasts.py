"""The cost that is forecast before launch, beside the answers that simulated workers then give."""

import argparse
from collections.abc import Iterator

import numpy as np

from aggregation.maths.pairs.votes import Votes
from benchmarks.output import print_table
from benchmarks.record_sets import FAMILIES, RecordSet, table
from benchmarks.tables import careful_answers
from learning.engine.simulation import simulate
from learning.engine.workflow import Workflow
from learning.maths.planning.cost import doubtful_items, estimate_cost


def rows(names: list[str], size: int) -> Iterator[list[object]]:
    for name in names:
        frame = table(name)
        records = RecordSet.of(frame.sort(frame["entity"].hash(0)).head(size))
        flow = Workflow(records.items, Votes.none(len(records.items))).given()
        doubtful = doubtful_items(flow.resolution.partition.item_confidence)
        forecast = estimate_cost(len(records.items), doubtful=doubtful)
        careful = next(careful_answers(flow, records.truth, (10**6,))).votes.n_answers
        crowd = int(np.max(simulate(flow, records.truth).curve["answers"].to_numpy()))
        yield [name, len(records.items), round(doubtful), *vars(forecast).values(), careful, crowd]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", default=list(FAMILIES))
    parser.add_argument("--rows", type=int, default=800, help="the most rows of each, in whole entities")
    options = parser.parse_args()
    header = ["Table", "Rows", "In doubt", "Low", "Expected", "High", "One careful person", "Crowd"]
    print_table("Answers until the planner stops", header, rows(options.tables, options.rows))


if __name__ == "__main__":
    main()
