"""How often an audit's intervals hold the truth, and how wide they are. A careful simulated person answers it."""

import argparse
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np

from aggregation.maths.audit.intervals import measure
from aggregation.maths.metrics import pairwise
from aggregation.maths.pairs.votes import Votes
from benchmarks.output import print_table
from benchmarks.record_sets import FAMILIES, RecordSet, table
from benchmarks.stages import stages
from benchmarks.tables import leave_out
from labeling.maths.arrays import Floats, Ints
from learning.engine.auditing import audit_sample
from learning.engine.workflow import Workflow

FIGURES = ("precision", "recall", "f1")
HITS = 40


def audited(flow: Workflow, truth: Ints, seeds: range) -> Iterator[list[tuple[bool, float]]]:
    """For each audit and figure, whether the interval held the truth, and its half-width."""
    score = pairwise(truth, flow.entities.labels)
    for seed in seeds:
        sample = audit_sample(flow, flow.entities, hits=HITS, seed=seed)
        found = measure(sample, truth[sample.item] == truth[sample.other], np.ones(len(sample.item), bool))
        figures = [(getattr(found, name), round(getattr(score, name), 4)) for name in FIGURES]
        yield [(said.low <= true <= said.high, (said.high - said.low) / 2) for said, true in figures]


def audits_of(records: RecordSet, count: int) -> Floats:
    """Of three results: with no answers, after 30 from a careful person, and after 200 from a crowd."""
    start, truth = Workflow(records.items, Votes.none(len(records.items))).given(), records.truth
    flows = [start, *(list(islice(stages(start, truth, who), 4))[-1][1] for who in ("person", "crowd"))]
    seeds = [range(place * count, (place + 1) * count) for place in range(len(flows))]
    return np.array([each for flow, some in zip(flows, seeds, strict=True) for each in audited(flow, truth, some)])


def rows(options: argparse.Namespace) -> Iterator[list[object]]:
    def row(name: str, audits: Floats) -> list[object]:
        return [name, len(audits), *audits[..., 0].mean(axis=0).tolist(), *np.median(audits[..., 1], axis=0).tolist()]

    everything = []
    for name in options.tables:
        leave_out(name, options.left_out)
        everything.append(audits_of(RecordSet.of(table(name)), options.audits))
        yield row(name, everything[-1])
    yield row("All", np.concatenate(everything))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", default=list(FAMILIES))
    parser.add_argument("--left-out", type=Path, metavar="DIR", help="as written by benchmarks.general_scorer")
    parser.add_argument("--audits", type=int, default=5, help="of each result")
    header = ["Table", "Audits", *(f"{what}: {of}" for what in ("Held", "Half-width") for of in ("P", "R", "F1"))]
    print_table(f"Audits of {HITS} HITs", header, rows(parser.parse_args()))


if __name__ == "__main__":
    main()
