"""Questions that the model is sure about, asked anyway, in case it is sure and wrong."""

import numpy as np

from aggregation.maths.entities.doubts import Doubts
from labeling.maths.arrays import Bools, Ints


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
