"""Questions that the model is sure about, asked anyway, in case it is sure and wrong."""

from collections.abc import Sequence

import numpy as np

from aggregation.maths.entities.doubts import Doubts
from aggregation.maths.entities.partition import Partition
from aggregation.maths.pairs.votes import Votes
from labeling.maths.arrays import Bools, Ints, Pairs
from labeling.maths.groups import best_within, pairs_within
from learning.maths.planning.questions import Questions, pairs_in, stake

LARGEST, LARGE = 60, 8
"""So many of the largest entities, of this size at least, are held against each other, however they look."""
USUAL_STRANGERS = 300
"""Before any were compared, one in so many such pairs is expected to match."""


def spot_checks(doubts: Doubts, sure: Bools, count: int, seed: int) -> Ints:
    """Up to `count` of the sure doubts that nobody was asked about: half of them matches, where there are any.

    Matches are drawn evenly. Of the rest, the likeliest are drawn most, since missed matches would be among them.
    """
    random = np.random.default_rng(seed)
    unasked = sure & (doubts.asked == 0)
    together, apart = np.flatnonzero(unasked & doubts.together), np.flatnonzero(unasked & ~doubts.together)
    matches = random.permutation(together)[: max(count // 2, count - len(apart))]
    luck = random.exponential(size=len(apart)) / doubts.wrong[apart].clip(1e-9)
    return np.append(matches, apart[np.argsort(luck)[: count - len(matches)]])


def strangers(blocks: Ints, shown: Bools, count: int, seed: int) -> tuple[Ints, Ints]:
    """Up to `count` random pairs of items of one block that nobody was shown: matches need not be candidates."""
    unseen = np.random.default_rng(seed).permutation(np.flatnonzero(~shown))
    unseen = unseen[np.argsort(blocks[unseen], kind="stable")]
    rows = np.flatnonzero(blocks[unseen[1:]] == blocks[unseen[:-1]])
    rows = rows[:: len(rows) // (count + 1) + 1][:count]
    return unseen[rows], unseen[rows + 1]


def largest_strangers(partition: Partition, blocks: Ints, votes: Votes, taken: Sequence[Ints]) -> Questions:
    """The pairs of large entities that nobody has compared. They seldom match, but much hangs on each."""
    labels, sizes = partition.labels, partition.sizes
    largest = np.argsort(-sizes, kind="stable")[: min(LARGEST, np.count_nonzero(sizes >= LARGE))]
    leaders = best_within(labels, partition.item_confidence, len(sizes))[largest]
    one, other = (leaders[side] for side in pairs_within(blocks[leaders]))
    shown = votes.pairs | pairs_in(taken)
    new = Pairs.of(labels[shown.left], labels[shown.right]).find(labels[one], labels[other]) < 0
    chance = 1 / (USUAL_STRANGERS + 3 * np.count_nonzero(~new))
    new &= ~partition.constraints.forbid_merge(labels, labels[one], labels[other])
    one, other = one[new], other[new]
    return Questions(one, other, chance * stake(sizes[labels[one]], sizes[labels[other]]))
