"""The EM Algorithm for Ranking (Asarina and Simek 2013, section 2.3)."""

from dataclasses import replace

import numpy as np

from aggregation.maths.rankings.ballots import Ballots
from aggregation.maths.rankings.estimate import Estimate, final_ballots, weighted_mean
from aggregation.maths.rankings.groups import correlations, means, ranks

TOLERANCE = 5e-3
MOST_ITERATIONS = 30


def em(ballots: Ballots) -> Estimate:
    """Weight each worker by their mean Spearman correlation with the current rankings, and repeat."""
    ballots = final_ballots(ballots)
    own_ranks = ranks(ballots.ballot, ballots.value)
    weight = np.ones(ballots.n_workers)
    estimate = weighted_mean(ballots, weight)

    iterations, change = 0, np.inf
    while change > TOLERANCE and iterations < MOST_ITERATIONS:
        current = ranks(ballots.ballot, estimate.score.round(9)[ballots.item])
        agreement = correlations(ballots.ballot, own_ranks, current)
        previous, weight = weight, means(ballots.worker, agreement, ballots.n_workers).clip(min=0)
        estimate = weighted_mean(ballots, weight)
        iterations, change = iterations + 1, np.abs(weight - previous).max()
    return replace(estimate, iterations=iterations, tolerance=TOLERANCE, converged=bool(change <= TOLERANCE))
