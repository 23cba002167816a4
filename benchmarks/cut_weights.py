"""Fit how far a table's cut follows the rest of its entities, on scores from scorers that never saw the table."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
from scipy.optimize import minimize

from aggregation.maths.entities.links import LinkWeights
from aggregation.maths.metrics import pairwise
from benchmarks.link_weights import Scored
from labeling.maths.arrays import Floats
from learning.maths.records.cut import SHIFTS, SIGNS, chosen, partitions, signs_of
from learning.maths.records.general import Looks

START = (-0.1, -2.0, -1.0)
RIDGE = (1e-2, 1e-4, 1e-4)


class Cuts(NamedTuple):
    """A table at each of `SHIFTS`."""

    signs: Floats
    f1: Floats
    weight: float

    @classmethod
    def of(cls, table: Scored, looks: Looks, links: dict[str, float]) -> Self:
        found = partitions(table.pairs, table.odds, len(table.truth), LinkWeights(**links))
        f1 = np.array([pairwise(table.truth, labels).f1 for labels in found])
        signs = signs_of(found, np.ones(len(table.truth), bool), looks.graph.sources, looks.habits[0])
        return cls(signs, f1, table.weight)


def fit_cut(tables: Sequence[Cuts]) -> dict[str, float]:
    """For the best mean F1."""
    signs, f1, worth = map(np.array, zip(*tables, strict=True))

    def loss(weights: Floats) -> float:
        nearness = (1 - np.abs(chosen(signs, weights)[:, None] - SHIFTS)).clip(0)
        return RIDGE @ weights**2 - np.average((nearness * f1).sum(axis=1), weights=worth)

    return dict(zip(SIGNS, minimize(loss, START, method="Nelder-Mead").x.round(3).tolist(), strict=True))
