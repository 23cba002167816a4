"""How much of an independent opinion each ballot is, before anything is known of the worker's skill."""

import numpy as np
from scipy.special import gammaln

from aggregation.maths.rankings.ballots import DRAGGED, RATED, Ballots
from aggregation.maths.rankings.groups import sums
from labeling.maths.arrays import Floats

LEAST_CREDIT = 0.01
"""Where nobody changed the order shown, that order is still the best there is."""

USUAL_IDLENESS = 0.05


def ballot_credit(ballots: Ballots) -> Floats:
    """From 0 to 1. Ratings and the order made from them share one credit; an idle ballot has next to none."""
    opinions = np.bincount(ballots.sitting)[ballots.sitting]
    has_evidence = (ballots.kind == RATED) | (ballots.size > 1)
    return np.maximum(1 - _idleness(ballots), LEAST_CREDIT) * has_evidence / opinions


def _idleness(ballots: Ballots) -> Floats:
    """The probability that a ballot merely repeats the order shown.

    An attentive worker repeats a shuffled list of n once in n! times, so a repeated pair says little
    until the worker's habit is known, while a repeated list of ten says everything.
    """
    by_chance = np.where(ballots.kind == DRAGGED, 0, np.exp(-gammaln(ballots.size + 1)))
    shuffled = (ballots.kind != RATED) & (ballots.kind != DRAGGED)
    count = sums(ballots.worker, shuffled.astype(float), ballots.n_workers)
    habit = np.full(ballots.n_workers, USUAL_IDLENESS)
    for _ in range(10):
        prior = habit[ballots.worker]
        idle = ballots.untouched * prior / (prior + (1 - prior) * by_chance)
        habit = (sums(ballots.worker, idle * shuffled, ballots.n_workers) + USUAL_IDLENESS) / (count + 1)
    return idle
