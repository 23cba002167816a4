"""The clustering paper's mutual dependency: credible workers and credible pairs vouch for each other."""

from dataclasses import replace

import numpy as np

from aggregation.maths.pairs.consensus import Consensus
from aggregation.maths.pairs.majority import balanced_agreement, one_vote_each, weighted_vote
from aggregation.maths.pairs.votes import Votes


def mutual_dependency(votes: Votes, *, tolerance: float = 1e-3, max_iterations: int = 50) -> Consensus:
    """Quality is the paper's score, where a half is no better than chance. Weight is its excess over that.

    Iterated as printed, every score sinks to a half. Here a worker's score is relative to how decided
    their pairs are, which keeps its scale, and a pair vouches for a worker without that worker's vote.
    """
    ballots = one_vote_each(votes)
    score = np.ones(votes.n_workers)
    iterations, change = 0, np.inf
    while change > tolerance and iterations < max_iterations:
        target = balanced_agreement(ballots, 2 * score - 1)
        change = np.abs(target - score).max(initial=0)
        # Part of a step, or two camps of workers could trade places for ever.
        score += 0.7 * (target - score)
        iterations += 1
    verdict = weighted_vote(ballots, (2 * score - 1).clip(min=0), quality=score)
    return replace(verdict, iterations=iterations, tolerance=tolerance, converged=bool(change <= tolerance))
