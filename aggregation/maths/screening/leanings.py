"""Workers who miss matches, or invent them, far beyond the spread of the sound workers in their crowd."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from aggregation.maths.pairs.votes import Votes
from aggregation.maths.screening.expectation import expected_same
from labeling.maths.arrays import Floats
from labeling.maths.groups import distinct_codes

# Spreads are on the arcsine scale, where the variance of a share depends only on its number of trials.
LEAST_SPREAD = 0.04
OUTLIER_SPREAD = 0.35
ROUNDS = 3
MIXTURE_STEPS = 10


@dataclass(frozen=True)
class Leanings:
    """Each array has a column for each worker, and two rows: likely matches, and likely non-matches."""

    said: Floats
    """The share of "same"."""
    usual: Floats
    """The share that a sound worker would have had on those very pairs."""
    deviations: Floats
    """How far the share lies to the wrong side, given chance and how much sound workers differ."""


def leanings(votes: Votes, known: Floats) -> Leanings:
    trust: Floats = np.ones(votes.n_workers)
    for _ in range(ROUNDS):
        said, usual, judgements = _shares(votes, expected_same(votes, trust, known))
        angles = [np.arcsin(np.sqrt((rate * judgements + 0.375) / (judgements + 0.75))) for rate in (said, usual)]
        deviations, trust = _against_the_sound(angles[0] - angles[1], 1 / (4 * judgements + 2))
    return Leanings(said, usual, deviations * [[-1], [1]])


def _shares(votes: Votes, expected: Floats) -> tuple[Floats, Floats, Floats]:
    def total(rows: Floats) -> Floats:
        return np.array([np.bincount(votes.worker, row, votes.n_workers) for row in rows]) + 1e-12

    # Misplacing one item spoils as many votes as its group is large, so votes about large groups count less.
    answers, items = np.tile(votes.answer, 2).astype(np.int64), np.append(votes.left, votes.right)
    placed = distinct_codes(answers * votes.n_items + items)[1]
    sizes = (1 + np.bincount(placed, np.tile(expected, 2))[placed]).reshape(2, -1).sum(axis=0)
    share = np.minimum(1, np.array([[4], [2]]) / sizes)
    relevance = np.array([expected**2, (1 - expected) ** 4])
    weight = relevance * share
    mass = total(weight)
    return total(weight * votes.same) / mass, total(weight * expected) / mass, mass**2 / total(weight * relevance)


def _against_the_sound(gap: Floats, chance: Floats) -> tuple[Floats, Floats]:
    """Each gap in deviations of the sound workers, and the chance that each worker is one of those.

    They are the narrow part of a mixture of two normals. A plain mean and deviation would be so stretched by
    the bad workers that none of them stood out.
    """
    precision = 1 / (chance + LEAST_SPREAD**2)
    centre = np.quantile(gap, 0.5, axis=1, keepdims=True, weights=precision, method="inverted_cdf")
    spread = np.full((2, 1), 2 * LEAST_SPREAD) ** 2
    for _ in range(MIXTURE_STEPS):
        narrow, wide = (chance + spread, chance + spread + OUTLIER_SPREAD**2)
        odds = (np.log(wide / narrow) + (gap - centre) ** 2 * (1 / wide - 1 / narrow)).sum(axis=0) / 2
        sound = expit(odds + 1).clip(min=0.01)
        centre = np.average(gap, axis=1, weights=sound / narrow, keepdims=True)
        excess = np.average((gap - centre) ** 2 - chance, axis=1, weights=sound / narrow**2, keepdims=True)
        spread = excess.clip(min=LEAST_SPREAD**2)
    return (gap - centre) / np.sqrt(chance + spread), sound
