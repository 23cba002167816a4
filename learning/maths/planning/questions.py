"""Questions about pairs of items, and what each is worth asking."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from aggregation.maths.entities.doubts import Doubts
from aggregation.maths.pairs.votes import Votes
from labeling.maths.arrays import Bools, Floats, Ints, Pairs
from labeling.maths.groups import pairs_within

STALE_AFTER = 3.0
"""Doubt that has outlived this many judgements is half as likely to yield to one more."""
MOST_UNSURE = 3
"""An item is left alone once this many workers, or the whole crowd, could not tell about it."""


class Questions(NamedTuple):
    one: Ints
    other: Ints
    worth: Floats


def stake(size_one: Ints | int, size_other: Ints) -> Floats:
    """What hangs on two sets being one: between the pairs, which F1 counts, and the items, which B-cubed does."""
    return (size_one * size_other.astype(float)) ** 0.8


def worth(doubts: Doubts) -> Floats:
    """The chance of being wrong, times what is at stake, less as the doubt outlives more answers."""
    return doubts.wrong * stake(doubts.size_one, doubts.size_other) / (1 + doubts.asked / STALE_AFTER)


def hope(one: Ints, other: Ints, votes: Votes, *, workers_per_hit: int, crowd_size: int) -> Floats:
    """From 0 to 1: the chance that showing these two items brings a new opinion."""
    unsure = np.bincount(votes.unsure, minlength=votes.n_items)
    hopes = (1 - np.maximum(unsure[one], unsure[other]) / min(crowd_size, MOST_UNSURE)).clip(0) ** 2
    pair = votes.pairs.find(one, other)
    voted, pair = pair >= 0, pair[pair >= 0]
    hopes[voted] *= (1 - votes.voters[pair] / crowd_size).clip(0) * (votes.count[pair] < workers_per_hit)
    return hopes


def covered(doubts: Doubts, labels: Ints, hits: Sequence[Ints]) -> Bools:
    """The doubts that answers to these HITs would bear on."""
    asked = pairs_in(hits)
    left, right = labels[asked.left], labels[asked.right]
    inside = np.zeros(len(labels), bool)
    inside[asked.left[left == right]] = inside[asked.right[left == right]] = True
    entity_asked = np.bincount(labels, inside)[labels] > 0
    within = np.where(doubts.size_one == 1, inside[doubts.one], entity_asked[doubts.one])
    between = Pairs.of(left, right).find(labels[doubts.one], labels[doubts.other]) >= 0
    return np.where(doubts.together, within, between)


def pairs_in(hits: Sequence[Ints]) -> Pairs:
    if not len(hits):
        return Pairs.of()
    items = np.concatenate(hits)
    one, other = pairs_within(np.repeat(np.arange(len(hits)), [len(hit) for hit in hits]))
    return Pairs.of(items[one], items[other])
