"""Workers who miss matches, or invent them, far beyond the spread of the sound workers in their crowd."""

from dataclasses import dataclass

import numpy as np

from aggregation.maths.pairs.votes import Votes
from aggregation.maths.screening.expectation import expected_same
from labeling.maths.arrays import Floats

SUSPECT = 2.5
"""A worker this many deviations out stops counting as a yardstick for the others."""
LEAST_SPREAD = 0.04
"""Sound workers differ at least this much, on the arcsine scale."""
ROUNDS = 3


@dataclass(frozen=True)
class Leaning:
    """For each worker, on one kind of pair."""

    said: Floats
    """The share of "same"."""
    usual: Floats
    """The share that a sound worker would have had on those very pairs."""
    deviations: Floats
    """How far towards the wrong side that is, given chance and how much sound workers differ."""


def leanings(votes: Votes, known: Floats) -> tuple[Leaning, Leaning]:
    """On likely matches, and on likely non-matches."""
    trust = np.ones(votes.n_workers)
    for _ in range(ROUNDS):
        expected = expected_same(votes, trust, known)
        missing = _leaning(votes, expected, expected**2, trust, -1)
        inventing = _leaning(votes, expected, (1 - expected) ** 4, trust, 1)
        trust = np.where(np.maximum(missing.deviations, inventing.deviations) > SUSPECT, 0.01, 1)
    return missing, inventing


def _leaning(votes: Votes, expected: Floats, relevance: Floats, trust: Floats, wrong_side: int) -> Leaning:
    def total(values: Floats) -> Floats:
        return np.bincount(votes.worker, values, votes.n_workers) + 1e-12

    share = votes.share
    weight = total(relevance * share)
    said, usual = total(relevance * share * votes.same) / weight, total(relevance * share * expected) / weight
    judgements = weight**2 / total(relevance**2 * share)
    # On the arcsine scale the variance of a share depends only on the number of judgements (Anscombe 1948).
    angles = [np.arcsin(np.sqrt((rate * judgements + 0.375) / (judgements + 0.75))) for rate in (said, usual)]
    gap, chance = wrong_side * (angles[0] - angles[1]), 1 / (4 * judgements + 2)
    yardstick = trust / (chance + 0.01)
    gap -= np.average(gap, weights=yardstick)
    spread = max(np.average(gap**2 - chance, weights=yardstick), LEAST_SPREAD**2)
    return Leaning(said, usual, gap / np.sqrt(chance + spread))
