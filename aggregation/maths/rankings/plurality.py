"""Agreement with Plurality (Asarina and Simek 2013, section 2.3)."""

import numpy as np

from aggregation.maths.rankings.ballots import Ballots
from aggregation.maths.rankings.classes import class_votes, rank_classes
from aggregation.maths.rankings.estimate import Estimate, final_ballots, weighted_mean
from aggregation.maths.rankings.groups import divide, sums

DISCARDED_SHARE = 0.2


def plurality(ballots: Ballots) -> Estimate:
    """Penalise |i - j| from each candidate's commonest rank, drop the worst workers and weight the rest."""
    ballots = final_ballots(ballots)
    label, distance = rank_classes(ballots)
    votes = class_votes(ballots.item, label, ballots.n_items, len(distance))
    winners = votes == votes.max(axis=1, keepdims=True)
    # Where ranks tie for the plurality, each has an equal part in the penalty.
    cost = winners / winners.sum(axis=1, keepdims=True) @ distance

    worker = ballots.worker[ballots.ballot]
    penalty = sums(worker, cost[ballots.item, label], ballots.n_workers)
    by_chance = sums(worker, cost.mean(axis=1)[ballots.item], ballots.n_workers)
    quality = divide(by_chance - penalty, by_chance).round(9)
    bar = np.quantile(quality[np.unique(ballots.worker)], DISCARDED_SHARE, method="lower")
    return weighted_mean(ballots, np.where(quality >= bar, quality, 0))
