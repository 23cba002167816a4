"""Questions about pairs of items, and what each is worth asking."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from aggregation.maths.entities.doubts import Doubts
from aggregation.maths.pairs.votes import Votes
from labeling.maths.arrays import Bools, Floats, Ints, Pairs
from labeling.maths.groups import pairs_within

WORTH_ASKING = 0.02
"""The least that a question must be worth, in items expected to be put right."""
STALE_AFTER = 3.0
"""Doubt that has outlived this many judgements is half as likely to yield to one more."""
MOST_UNSURE = 3
"""An item is left alone once this many workers, or the whole crowd, could not tell about it."""


class Questions(NamedTuple):
    one: Ints
    other: Ints
    worth: Floats


def worth(doubts: Doubts, votes: Votes, *, workers_per_hit: int, crowd_size: int) -> Floats:
    """The chance of being wrong, times what is at stake, times the hope that another answer helps."""
    # Between the number of pairs at stake, which pairwise F1 counts, and of items, which B-cubed does.
    stake = np.sqrt(doubts.size_one * doubts.size_other.astype(float))
    unsure = np.bincount(votes.unsure, minlength=votes.n_items)
    clarity = (1 - unsure / min(crowd_size, MOST_UNSURE)).clip(0) ** 2
    hope = np.minimum(clarity[doubts.one], clarity[doubts.other]) / (1 + doubts.asked / STALE_AFTER)
    rows = np.flatnonzero(doubts.asked)
    pair = votes.pairs.find(doubts.one[rows], doubts.other[rows])
    rows, pair = rows[pair >= 0], pair[pair >= 0]
    # Only someone who has not seen the pair has anything to add.
    hope[rows] *= (1 - votes.voters[pair] / crowd_size).clip(0) * (votes.count[pair] < workers_per_hit)
    return doubts.wrong * stake * hope


def covered(doubts: Doubts, labels: Ints, hits: Sequence[Ints]) -> Bools:
    """The doubts that answers to these HITs would bear on."""
    asked = _pairs_in(hits)
    left, right = labels[asked.left], labels[asked.right]
    inside = np.zeros(len(labels), bool)
    inside[asked.left[left == right]] = inside[asked.right[left == right]] = True
    entity_asked = np.bincount(labels, inside)[labels] > 0
    within = np.where(doubts.size_one == 1, inside[doubts.one], entity_asked[doubts.one])
    between = Pairs.of(left, right).find(labels[doubts.one], labels[doubts.other]) >= 0
    return np.where(doubts.together, within, between)


def _pairs_in(hits: Sequence[Ints]) -> Pairs:
    if not len(hits):
        return Pairs.of()
    items = np.concatenate(hits)
    one, other = pairs_within(np.repeat(np.arange(len(hits)), [len(hit) for hit in hits]))
    return Pairs.of(items[one], items[other])
