"""Models of records that release 0.1.0 trained, then and now. With --write, refit how their weights are translated."""

import argparse
import json
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import polars as pl
from scipy.special import expit

from aggregation.maths.metrics import pairwise
from aggregation.maths.pairs.votes import Votes
from benchmarks.output import print_table
from benchmarks.record_sets import FAMILIES, RecordSet, table
from benchmarks.tables import leave_out
from labeling.maths.arrays import Floats
from learning.engine.workflow import Workflow
from learning.maths.model.file import ModelFile, read_model_file
from learning.maths.model.migration import FILE, GENERAL_IN_FORMAT_1, KINDS, kind_of, translated
from learning.maths.records.features import GENERAL, VETO, by_column, log_odds
from learning.maths.scorer import OTHER_WAY

RIDGE = 1e-3


@dataclass(frozen=True)
class Both:
    """A table as each release sees it. The features are those of the same pairs, scaled up where they are in doubt."""

    name: str
    now: Workflow
    model: ModelFile
    f1_then: float
    old: Floats
    new: Floats


def both(name: str, python: str) -> Both:
    records = RecordSet.of(table(name))
    now = Workflow(records.items, Votes.none(len(records.items)))
    with tempfile.TemporaryDirectory() as temporary:
        table(name).write_csv((folder := Path(temporary)) / "items.csv")
        subprocess.run([python, Path(__file__).parent / "linkers" / "run_first_release.py", folder], check=True)
        then, model = dict(np.load(folder / "features.npz")), read_model_file(folder / "model", "entities")
        f1 = pairwise(records.truth, RecordSet.of(pl.read_csv(folder / "entities.csv", infer_schema=False)).truth).f1
    at = now.evidence.pairs.find(then["left"], then["right"])
    doubt = expit(now.evidence.prior[at[at >= 0]] / 2) * expit(-now.evidence.prior[at[at >= 0]] / 2)
    scale = np.sqrt(doubt / doubt.sum(dtype=float))[:, None].astype(float)
    return Both(name, now, model, f1, then["features"][at >= 0] * scale, now.evidence.features[at[at >= 0]] * scale)


def fit(tables: Sequence[Both], kind: str) -> dict[str, list[list[float]]]:
    """By least squares: the old general features from the new, and those of a column from the same column's."""
    tables = [each for each in tables if kind_of(each.model) == kind]
    is_used = ~np.isin(GENERAL, (VETO, OTHER_WAY))
    general = [(each.new[:, : len(GENERAL)] * is_used, each.old[:, :GENERAL_IN_FORMAT_1]) for each in tables]
    columns = [(by_column(each.new), np.split(each.old[:, GENERAL_IN_FORMAT_1:], 2, axis=1)) for each in tables]
    columns = [[np.reshape(side, (len(side), -1)).T / np.sqrt(side[0].shape[1]) for side in each] for each in columns]
    return {"general": _least_squares(general).tolist(), "by column": _least_squares(columns).tolist()}


def _least_squares(parts: Sequence[Sequence[Floats]]) -> Floats:
    squares, products = sum(new.T @ new for new, _ in parts), sum(new.T @ old for new, old in parts)
    return np.linalg.solve(squares + RIDGE * np.eye(len(squares)), products).round(3)


def rows(tables: Sequence[Both]) -> Iterator[list[object]]:
    for each in tables:
        sums = fit([other for other in tables if FAMILIES[other.name] != FAMILIES[each.name]], kind_of(each.model))
        weights = translated(each.model, sums)
        evidence = replace(each.now.evidence, prior=log_odds(each.now.evidence.features, weights))
        found = replace(each.now, keeper=lambda _, evidence=evidence: evidence).entities.labels
        yield [each.name, each.f1_then, pairwise(RecordSet.of(table(each.name)).truth, found).f1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("python", help="of an environment with Crowdlink 0.1.0")
    parser.add_argument("--left-out", type=Path, metavar="DIR", help="as written by benchmarks.general_scorer")
    parser.add_argument("--write", action="store_true", help="also fit on everything")
    options, tables = parser.parse_args(), []
    for name in FAMILIES:
        leave_out(name, options.left_out)
        tables.append(both(name, options.python))
    print_table("Pairwise F1, each family left out of the translation", ["Table", "0.1.0", "Now"], rows(tables))
    if options.write:
        FILE.write_text(json.dumps({kind: fit(tables, kind) for kind in KINDS}) + "\n")


if __name__ == "__main__":
    main()
