"""Fit the weights that score records before any vote, and print them for learning/maths/records/weights.py."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.optimize import Bounds, minimize
from scipy.special import expit

from benchmarks.record_sets import FAMILIES, RecordSet, reshaped, small, table
from labeling.maths.arrays import Bools, Floats
from learning.maths.records.features import AGAINST, GENERAL, ROUGH_CHANCE
from learning.maths.records.scorer import record_evidence
from learning.maths.records.weights import TABLE_TERMS, term_weights

TERMS = (*GENERAL, *TABLE_TERMS)
SMALL_SIZES = (6, 6, 10, 10, 20, 20, 50, 50, 200)
SAMPLED = 0.2
# Each term may speak only one way, which keeps a few tables' quirks out of the weights.
EITHER_WAY = ("base rate of matches",)
NEGATIVE = (*AGAINST, "size of the table")
# These few tables are no fair sample of all, so what holds nearly everywhere gets a least weight.
AT_LEAST = {
    "similar spelling": 1,
    "shared words": 1,
    "similar cells": 1,
    "words replaced by others": 2,
    "identical": 2,
    "little in common": 5,
}
SPREAD = 0.7


@dataclass(frozen=True)
class Examples:
    terms: Floats
    same: Bools
    worth: Floats


def examples_of(records: RecordSet, worth: float) -> Examples:
    """A table's candidates. Its matches together count as `worth`, unless it has next to none."""
    evidence = record_evidence(records.items)
    same = records.same(evidence.pairs)
    # Most candidates are plainly different, and a sample stands in for them.
    drawn = np.where(same | (evidence.features[:, ROUGH_CHANCE] > 0.01), 1, SAMPLED) * evidence.features[:, 0]
    rows = np.flatnonzero(np.random.default_rng(0).random(len(same)) < drawn)
    terms = evidence.features[rows] @ term_weights(evidence.features, len(records.items))
    return Examples(terms, same[rows], worth / max(same.sum() + 1, len(records.items) / 30) / drawn[rows])


@cache
def examples(name: str) -> list[Examples]:
    frame = table(name)
    # These two catalogues list many products twice under different labels, so their truth is trusted less.
    if name in ("amazon_google", "walmart_amazon"):
        return [examples_of(RecordSet.of(frame), 400)]
    return [
        examples_of(RecordSet.of(frame), 1000),
        *(examples_of(RecordSet.of(shape), 400) for shape in reshaped(name)),
        *(examples_of(RecordSet.of(small(name, rows, seed)), 40) for seed, rows in enumerate(SMALL_SIZES)),
    ]


def fitted(held_out: str = "") -> Floats:
    """The weights of `TERMS`, from all the tables but the family held out."""
    parts = [part for name, family in FAMILIES.items() if family != held_out for part in examples(name)]
    terms = np.concatenate([part.terms for part in parts])
    same, worth = np.concatenate([part.same for part in parts]), np.concatenate([part.worth for part in parts])
    either = np.isin(TERMS, EITHER_WAY)
    sign = np.where(np.isin(TERMS, NEGATIVE), -1, 1)

    def loss(weights: Floats) -> tuple[float, Floats]:
        odds, shift = terms @ weights, ~either * (weights - sign) / SPREAD
        value = worth @ (np.logaddexp(0, odds) - same * odds) + shift @ shift / 2
        return value, (worth * (expit(odds) - same)) @ terms + shift / SPREAD

    least = np.where(either, -np.inf, [AT_LEAST.get(term, 0) for term in TERMS])
    bounds = Bounds(np.where(sign > 0, least, -np.inf), np.where(sign > 0, np.inf, -least))
    return minimize(
        loss, np.zeros(len(TERMS)), jac=True, bounds=bounds, method="L-BFGS-B", options={"maxcor": 40}
    ).x.round(2)


if __name__ == "__main__":
    for term, weight in zip(TERMS, fitted(), strict=True):
        print(f'    "{term}": {weight + 0:.2f},')
