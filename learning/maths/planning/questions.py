"""What each open question is worth asking."""

from collections.abc import Sequence

import numpy as np

from aggregation.maths.entities.doubts import Doubts
from aggregation.maths.pairs.votes import Votes
from labeling.maths.arrays import Bools, Floats, Ints, Pairs
from labeling.maths.groups import pairs_within

WORTH_ASKING = 0.02
"""The least that a question must be worth, in items expected to be put right."""
STALE_AFTER = 3.0
"""Doubt that has outlived this many judgements is half as likely to yield to one more."""


def worth(doubts: Doubts, votes: Votes, *, workers_per_hit: int, crowd_size: int | None) -> Floats:
    """The chance of being wrong, times what is at stake, times the hope that another answer helps."""
    stake = np.sqrt(doubts.size_one * doubts.size_other.astype(float))
    unsure = np.bincount(votes.unsure, minlength=votes.n_items)
    hope = 0.5 ** np.maximum(unsure[doubts.one], unsure[doubts.other]) / (1 + doubts.asked / STALE_AFTER)
    if len(votes):
        at = votes.pairs.find(doubts.one, doubts.other)
        cast = np.where(at >= 0, votes.count[at], 0)
        voters = np.where(at >= 0, np.bincount(votes.pair[np.diff(votes.ballot, prepend=-1) > 0])[at], 0)
        crowd = crowd_size or np.count_nonzero(votes.answers_per_worker)
        # An answer from someone who gave one before tells little.
        hope *= (1 - voters / crowd).clip(0) * (cast < workers_per_hit)
    return doubts.wrong * stake * hope


def pairs_in(hits: Sequence[Ints]) -> Pairs:
    if not len(hits):
        return Pairs.of()
    items = np.concatenate(hits)
    one, other = pairs_within(np.repeat(np.arange(len(hits)), [len(hit) for hit in hits]))
    return Pairs.of(items[one], items[other])


def covered(doubts: Doubts, labels: Ints, asked: Pairs) -> Bools:
    """The doubts that answers on these pairs would bear on."""
    left, right = labels[asked.left], labels[asked.right]
    inside = np.zeros(len(labels), bool)
    inside[asked.left[left == right]] = inside[asked.right[left == right]] = True
    entity_asked = np.bincount(labels, inside)[labels] > 0
    alone = doubts.size_one == 1
    between = Pairs.of(left, right).find(labels[doubts.one], labels[doubts.other]) >= 0
    return np.where(doubts.together, np.where(alone, inside[doubts.one], entity_asked[doubts.one]), between)
