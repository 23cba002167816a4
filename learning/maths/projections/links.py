"""How strongly each method links each voted pair."""

from collections.abc import Callable
from functools import partial

import numpy as np

from aggregation.maths.pairs.majority import LEAST_WEIGHT, majority, one_vote_each
from aggregation.maths.pairs.methods import PairMethod
from aggregation.maths.pairs.mutual_dependency import mutual_dependency
from aggregation.maths.pairs.similarity import similarity
from aggregation.maths.pairs.votes import Votes
from labeling.maths.arrays import Floats


def consensus_links(votes: Votes) -> Floats:
    return majority(votes).same.astype(float)


def worker_links(weigh: PairMethod, votes: Votes) -> Floats:
    """The weighted sum of the workers' adjacency matrices, whose Laplacian is the weighted sum of theirs."""
    ballots, weight = one_vote_each(votes), weigh(votes).worker_weight
    weight = np.maximum(weight / (weight.max(initial=0) or 1), LEAST_WEIGHT)
    return np.bincount(ballots.pair, weight[ballots.worker] * ballots.same, len(votes.pairs)).astype(float)


WEIGHTINGS: dict[str, Callable[[Votes], Floats]] = {
    "uni": partial(worker_links, majority),
    "sim": partial(worker_links, similarity),
    "mut": partial(worker_links, mutual_dependency),
}
