"""What a ranking method returns, and the weighted mean that the paper's methods share."""

from dataclasses import dataclass

import numpy as np

from aggregation.maths.rankings.ballots import DRAGGED, RATED, Ballots
from aggregation.maths.rankings.groups import divide, sums
from labeling.maths.arrays import Floats

LEAST_WEIGHT = 1e-3
"""A discarded worker keeps this much, so that a query which only they answered still gets an order."""

USUAL_NOISE = 0.5


@dataclass(frozen=True)
class Estimate:
    """Each item's score (higher is better) and its variance, and what each row of `ballots` added.

    A score is about the sum of its rows' `pull` over the sum of their `weight`, so a worker's own
    part can be taken out of it again.
    """

    ballots: Ballots
    score: Floats
    variance: Floats
    pull: Floats
    weight: Floats
    iterations: int = 1
    tolerance: float = 0.0
    converged: bool = True


def final_ballots(ballots: Ballots) -> Ballots:
    """The paper aggregates final orders, so ratings count only where no order followed from them."""
    rated = ballots.kind == RATED
    ordered = np.isin(ballots.sitting, ballots.sitting[~rated])
    dragged = np.isin(ballots.query, ballots.query[ballots.kind == DRAGGED])
    return ballots.only(~(rated & (ordered | dragged)))


def weighted_mean(ballots: Ballots, worker_weight: Floats) -> Estimate:
    """The weighted mean rank of each item, with the standard error that the ballots' scatter implies."""
    weight = np.maximum(worker_weight, LEAST_WEIGHT)[ballots.worker][ballots.ballot]
    item, count = ballots.item, ballots.n_items
    pull = weight * ballots.value
    total = sums(item, weight, count)
    score = divide(sums(item, pull, count), total)

    share = divide(weight, total[item])
    concentration = sums(item, share**2, count)
    scatter = sums(item, share * (ballots.value - score[item]) ** 2, count)
    freedom = np.where(total > 0, 1 - concentration, 0)
    # One item's worth of usual noise keeps a lone answer from looking certain.
    noise = (sums(ballots.item_query, scatter) + USUAL_NOISE) / (sums(ballots.item_query, freedom) + 1)
    variance = np.where(total > 0, noise[ballots.item_query] * concentration, 1.0)
    return Estimate(ballots, score, variance, pull, weight)
