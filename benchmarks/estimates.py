"""The estimate, `probability` and `confidence` against the truth. With --write, refit their calibration."""

import argparse
import json
import pickle
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from aggregation.maths.pairs.votes import Votes
from benchmarks.calibration import Case, cases_of, fit
from benchmarks.output import print_table
from benchmarks.record_sets import FAMILIES, RecordSet, family_of, table
from benchmarks.reshaping import reshaped
from benchmarks.tables import leave_out
from benchmarks.weps_data import items_and_truth, other_names, pages_of
from learning.engine.workflow import Workflow
from learning.maths.calibration.weights import FILE
from learning.maths.estimate import f1_range

COPY_ROWS = (1500, 700, 250)
"""Each table is also fitted on in other shapes, of these sizes."""
PAGE_NAMES = 4
LARGER = ("febrl4", "historical_50k", "musicbrainz_20k")
"""These are never fitted on, and are judged on one seed."""
LABELS = {"nobody": "No answers", "person": "One careful person", "team": "Four who slip", "crowd": "Careless crowd"}


def records_of(name: str, copy: int) -> RecordSet:
    if name == "pages":
        return RecordSet(*items_and_truth(pages_of(other_names()[copy :: len(COPY_ROWS) + 1][:PAGE_NAMES])))
    shape = zlib.crc32(f"calibration {name} {copy}".encode())
    return RecordSet.of(reshaped(table(name), COPY_ROWS[copy - 1], shape) if copy else table(name))


def gathered(name: str, copy: int, seed: int, left_out: Path, keep: Path | None) -> list[Case]:
    kept = keep and keep / f"{name}-{copy}-{seed}.pickle"
    if kept and kept.exists():
        return pickle.loads(kept.read_bytes())
    leave_out(name, left_out)
    records = records_of(name, copy)
    start = Workflow(records.items, Votes.none(len(records.items))).given(seed=seed + copy)
    cases = list(cases_of(name, family_of(name), start, records.truth, whole=not copy))
    if kept:
        kept.parent.mkdir(parents=True, exist_ok=True)
        kept.write_bytes(pickle.dumps(cases))
    return cases


def fitted_on(left_out: Path, keep: Path | None) -> list[Case]:
    shapes = [(name, copy) for name in (*FAMILIES, "pages") for copy in range(len(COPY_ROWS) + 1)]
    return [case for name, copy in shapes for case in gathered(name, copy, 0, left_out, keep)]


def refit(left_out: Path, keep: Path | None) -> None:
    """Each table is read by a scorer that has not seen its family, as a user's table is."""
    FILE.write_text(json.dumps(fit(fitted_on(left_out, keep)), indent=1) + "\n")


def rows(cases: Sequence[Case], judged: Sequence[Case]) -> Iterator[list[object]]:
    """Each family is judged by weights that were fitted on the others."""
    weights = {name: fit([case for case in cases if case.family != name]) for name in {case.family for case in judged}}
    for who, label in LABELS.items():
        chosen = [case for case in judged if case.who == who and not 0 < case.answers < 30]
        row: list[object] = [label]
        ranges = [(f1_range(case.signs, weights[case.family]), case.score.f1) for case in chosen]
        errors = np.array([found.middle - true for found, true in ranges])
        held = np.mean([found.low <= round(true, 4) <= found.high for found, true in ranges])
        worst = f"{errors.max():+.3f} ({chosen[errors.argmax()].name})"
        row += [np.abs(errors).mean(), worst, np.mean(errors > 0.08), held] if who != "nobody" else [""] * 4
        of_pairs = [case.probability_error(weights[case.family]) for case in chosen]
        for gaps in (of_pairs, [case.confidence_error for case in chosen]):
            row.append(f"{np.mean(gaps):.3f} ({max(gaps):.3f})")
        yield row


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--left-out", type=Path, metavar="DIR", required=True, help="as written by benchmarks.general_scorer"
    )
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep the simulated runs here, and reuse them")
    parser.add_argument("--seeds", type=int, default=1)
    parser.add_argument("--write", action="store_true", help="fit on everything")
    options = parser.parse_args()
    if options.write:
        refit(options.left_out, options.keep)
        return
    runs = [(name, seed) for name in (*FAMILIES, *LARGER) for seed in range(1 if name in LARGER else options.seeds)]
    judged = [case for name, seed in runs for case in gathered(name, 0, seed, options.left_out, options.keep)]
    header = [
        "Simulated workers",
        "Mean error",
        "Most above",
        "Over 0.08 above",
        "In range",
        "Probability",
        "Confidence",
    ]
    title = "The estimate from 30 answers on, and calibration errors (mean and worst)"
    print_table(title, header, rows(fitted_on(options.left_out, options.keep), judged))


if __name__ == "__main__":
    main()
