"""The clustering paper's similarity weights: a worker counts for more, the more they vote like others."""

from dataclasses import replace

import numpy as np

from aggregation.maths.pairs.consensus import Consensus
from aggregation.maths.pairs.majority import LEAST_WEIGHT, one_vote_each, weighted_vote
from aggregation.maths.pairs.votes import Votes
from labeling.maths.arrays import Floats


def similarity(votes: Votes) -> Consensus:
    """Weights sum to 1, as in the paper; quality is the similarity itself."""
    ballots = one_vote_each(votes)
    quality = _similarities(ballots)
    weight = np.maximum(quality, LEAST_WEIGHT)
    verdict = weighted_vote(ballots, weight, quality=quality)
    return replace(verdict, worker_weight=weight / weight.sum())


def _similarities(ballots: Votes) -> Floats:
    """The centred cosine between a worker's votes and all other votes on the same pairs, at least 0.

    The paper's plain cosine over all pairs rewards lumping and doing many HITs. Pooling the other
    workers also needs no table of workers by workers.
    """

    def total(values: Floats) -> Floats:
        return np.bincount(ballots.worker, values, ballots.n_workers).astype(float)

    others = ballots.count[ballots.pair] - 1.0
    others_same = (ballots.count_same[ballots.pair] - ballots.same).astype(float)
    shared, own, theirs = total(others), total(others * ballots.same), total(others_same)
    covariance = shared * total(others_same * ballots.same) - own * theirs
    spread = np.sqrt(own * (shared - own) * theirs * (shared - theirs))
    cosine = (covariance / np.maximum(spread, 1)).clip(0, 1)
    # Where the others never varied there is nothing to correlate with, and the worker counts as typical.
    known = (theirs > 0) & (theirs < shared)
    agreed = total(np.where(ballots.same, others_same, others - others_same))
    typical = cosine[known].mean() if known.any() else 1.0
    return np.where(known, cosine, typical * (agreed + 1) / (shared + 1))
