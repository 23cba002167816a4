"""How far the workers' word is taken over the content's. It is learnt from the workers alone."""

import numpy as np
from scipy.special import betainc

from aggregation.maths.entities.links import PRIOR_LIMITS
from aggregation.maths.pairs.votes import Votes
from labeling.maths.arrays import Bools, Floats

BELIEVED = 16.0
"""The log-likelihood ratio of a trusted vote. No content is ever that sure."""
LONE_ANSWERS = 3
"""Fewer HITs than this from one worker may be just the first of a crowd's."""
CAREFUL_DISAGREEMENT = 0.15
"""Careful people disagree on less than this share of the pairs that could be matches."""


def is_lone(votes: Votes) -> bool:
    """Whether one person gave all the answers. There is nobody to hold them against, so they are believed."""
    if not len(votes) or votes.worker.min() < votes.worker.max():
        return False
    return votes.n_answers >= min(LONE_ANSWERS, len(votes)) or votes.coverage > 0.5


def testing(votes: Votes, looks: Floats) -> Bools:
    """The voted pairs on which workers can be told to be careful: the content or a worker takes them for a match."""
    return (looks > 0) | (votes.count_same > 0)


def care(votes: Votes, looks: Floats) -> float:
    """The chance that the workers are careful people, given how often two of them disagreed."""
    rows = testing(votes, looks) & (votes.voters > 1)
    count, same = votes.count[rows], votes.count_same[rows]
    disagreed = float((2 * same * (count - same) / (count * (count - 1))).sum())
    return round(float(betainc(disagreed + 2, len(count) - disagreed + 1, CAREFUL_DISAGREEMENT)), 3)


def labels(votes: Votes, careful: float) -> Floats:
    """For each voted pair, from -1 to 1: how firmly it counts as different or the same, whatever its content."""
    vouched = np.bincount(votes.pair, votes.trusted[votes.worker] * (2.0 * votes.same - 1), len(votes.pairs))
    return np.where(vouched != 0, np.sign(vouched), careful * (2 * votes.count_same / votes.count - 1))


def label_evidence(votes: Votes, label: Floats) -> Floats:
    """Labels as log-likelihood ratios.

    One vote from a careful crowd only just outweighs the surest content. So it prevails, and the doubt that is left
    has the pair put to someone else.
    """
    unconfirmed = (votes.voters == 1) & (np.bincount(votes.pair, votes.trusted[votes.worker], len(label)) == 0)
    return label * np.where(unconfirmed, 1 + np.where(label > 0, -PRIOR_LIMITS[0], PRIOR_LIMITS[1]), BELIEVED)
