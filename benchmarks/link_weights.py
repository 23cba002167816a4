"""Fit how the scores of pairs add up between two groups of records, on the merges that clustering would weigh."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from aggregation.maths.entities.clustering import partition_of
from aggregation.maths.entities.constraints import Constraints
from aggregation.maths.entities.link_weights import HIGHEST, LOWEST, fit_link_weights, pairing
from aggregation.maths.entities.links import DEFAULT_WEIGHTS, PRIOR_LIMITS, Links, LinkWeights
from aggregation.maths.entities.search import merges
from labeling.maths.arrays import Floats, Ints, Pairs
from labeling.maths.groups import best_within
from learning.maths.planning.questions import stake

FITTED = ("level", "unseen", "unseen_prior", "grown_prior", "picked", "groups", "groups_seen_prior", "groups_unseen")
"""The others are fixed by the meaning of a score, or read from each table."""
MATCH_WORTH = 2.5
"""A match counts as so many pairs that differ, here and in fitting the scorer. F1 is best with the cut below even odds,
and a scorer finds too few matches in tables unlike its own."""
ROUNDS, RIDGE = 2, 1e-4
FAINTEST = -3.0
"""Links that are not taken count down to these log odds, since the planner asks about them."""


class Scored(NamedTuple):
    pairs: Pairs
    odds: Floats
    truth: Ints
    weight: float


def fit_links(tables: Sequence[Scored]) -> dict[str, float]:
    """Logistic regression on each merge's truth. The merges follow from the weights, so it is repeated."""
    weights = DEFAULT_WEIGHTS._replace(tilt=round(np.log(MATCH_WORTH).item(), 3))
    for _ in range(ROUNDS):
        rows = np.hstack([_merges(table, weights) for table in tables])
        weights = weights._replace(**dict(zip(FITTED, _likeliest(rows, weights).round(3).tolist(), strict=True)))
    return dict(list(weights._asdict().items())[: LinkWeights._fields.index("luck")])


def _likeliest(rows: Floats, weights: LinkWeights) -> Floats:
    (same, worth, strength), features = rows[:3], rows[3:]
    worth = worth / worth.sum()
    start, usual, *limits = (
        np.array([getattr(each, name) for name in FITTED]) for each in (weights, DEFAULT_WEIGHTS, LOWEST, HIGHEST)
    )

    def loss(fitted: Floats) -> tuple[float, Floats]:
        odds, moved = strength + (fitted - start) @ features, fitted - usual
        error = worth @ (np.logaddexp(0, odds) - same * odds) + RIDGE * moved @ moved / 2
        return error, features @ (worth * (expit(odds) - same)) + RIDGE * moved

    return minimize(loss, start, jac=True, method="L-BFGS-B", bounds=np.transpose(limits)).x


def _merges(table: Scored, general: LinkWeights) -> Floats:
    """A column for each: whether it is right, what it counts for, its log odds, and its `FITTED` features."""
    none = np.zeros(len(table.odds), np.float32)
    links = Links(table.pairs.left, table.pairs.right, none + 1, table.odds.clip(*PRIOR_LIMITS), none, none)
    first = partition_of(len(table.truth), links, DEFAULT_WEIGHTS, Constraints())
    weights, columns = fit_link_weights(first, general, worth=1, firm=0), []
    for taken, labels in _steps(links, weights, len(table.truth)):
        sizes = np.bincount(labels)
        sides, entity = (sizes[taken.one], sizes[taken.other]), _commonest(labels, table.truth)
        features = dict(zip(LinkWeights._fields, taken.features(*sides), strict=False))
        features["level"] *= pairing(first)
        same = entity[taken.one] == entity[taken.other]
        worth = stake(*sides) * np.where(same, MATCH_WORTH, 1)
        columns.append([same, worth, taken.strength(*sides, weights), *(features[name] for name in FITTED)])
    rows = np.hstack(columns)
    rows[1] *= table.weight / rows[1].sum()
    return rows


def _steps(links: Links, weights: LinkWeights, n_items: int) -> Iterator[tuple[Links, Ints]]:
    """The links that each step takes, with the labels before it, and at last those that are left."""
    labels = np.arange(n_items, dtype=np.int32)
    for merged in merges(labels, links, weights, Constraints()):
        yield links[merged[links.one] == merged[links.other]].between(labels), labels
        labels = merged
    left, sizes = links.between(labels), np.bincount(labels)
    yield left[left.strength(sizes[left.one], sizes[left.other], weights) > FAINTEST], labels


def _commonest(labels: Ints, truth: Ints) -> Ints:
    """The true entity of most of each cluster."""
    _, part, sizes = np.unique((labels.astype(np.int64) << 32) | truth, return_inverse=True, return_counts=True)
    return truth[best_within(labels, sizes[part].astype(float), labels.max() + 1)]
