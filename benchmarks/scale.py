"""How the search for candidates, the machine's own entities and linking grow with the table."""

import argparse
import resource
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np
import polars as pl

from aggregation.maths.metrics import pairwise
from aggregation.maths.pairs.votes import Votes
from benchmarks.output import print_table, timed
from benchmarks.people import people
from benchmarks.record_sets import RecordSet, table
from learning.engine.linking import KnownEntities
from learning.engine.workflow import Workflow

SEED = 7
"""The default weights were fitted on people from other seeds."""
KNOWN, NEW = 100_000, 200


def evidence_row(source: str | int) -> list[object]:
    records = RecordSet.of(table(source) if isinstance(source, str) else people(source, seed=SEED))
    rows = len(records.items)
    flow = Workflow(records.items, Votes.none(rows))
    evidence, seconds = timed(lambda: flow.evidence)
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10
    entities, clustering_seconds = timed(lambda: flow.entities)
    return [
        source if isinstance(source, str) else "people",
        f"{rows:,}",
        f"{seconds:.1f}",
        f"{megabytes:,}",
        f"{len(evidence.pairs) / rows:.1f}",
        records.share_of_matches(evidence.pairs),
        f"{clustering_seconds:.1f}",
        pairwise(records.truth, entities.labels).f1,
    ]


def link_row() -> list[object]:
    records = RecordSet.of(people(KNOWN + NEW, seed=SEED))
    known, entities = records.items.take(np.arange(NEW, NEW + KNOWN)), pl.Series(records.truth[NEW:])
    model = Workflow(known, Votes.none(KNOWN)).train()
    index, loading_seconds = timed(lambda: KnownEntities(model, known, entities))
    seconds, right = [], 0
    for code, entity in enumerate(records.truth[:NEW].tolist()):
        links, spent = timed(lambda code=code: index.link(records.items.take(np.array([code]))))
        seconds.append(spent)
        right += links.filter("same")["entity"].to_list() == [entity] * (entity in entities)
    return [f"{loading_seconds:.1f}", *(f"{1000 * s:.0f}" for s in np.percentile(seconds, [50, 99])), right / NEW]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[10_000, 100_000])
    sources = ["walmart_amazon", *parser.parse_args().rows]
    header = ["table", "rows", "CPU s", "peak MB", "pairs a row", "true matches found", "clustering CPU s", "F1"]
    # A fresh process for each table, so that its peak memory is its own.
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        print_table("Candidates and their evidence", header, pool.map(evidence_row, sources))
    header = ["indexing CPU s", "median ms", "99th percentile ms", "linked rightly"]
    print_table(f"One new record against {KNOWN:,}", header, [link_row()])


if __name__ == "__main__":
    main()
