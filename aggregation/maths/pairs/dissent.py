"""Where the entities go against the people who looked. That may be right, but it must never happen in silence."""

import numpy as np

from aggregation.maths.pairs.votes import Votes
from labeling.maths.arrays import Ints, Pairs, pair_keys

CLEAR_LEAD = 2
"""In workers. A crowd's single votes are often wrong, and the planner follows them up where that is worth it."""


def outvoted_pairs(votes: Votes, labels: Ints) -> Pairs:
    """The pairs on which a clear lead of workers lost, although the other votes on those entities are with them."""
    heads = (2.0 * votes.same - 1) / np.bincount(votes.ballot)[votes.ballot]
    lead, (left, right) = np.bincount(votes.pair, heads, len(votes.pairs)), (votes.pairs.left, votes.pairs.right)
    together = labels[left] == labels[right]
    link = np.unique(pair_keys(labels[left], labels[right]), return_inverse=True)[1]
    wanted_together = (lead >= CLEAR_LEAD) & (np.bincount(link, lead)[link] > 0)
    belonging = np.bincount(np.append(left, right), np.tile(lead * together, 2), len(labels))
    wanted_apart = (lead <= -CLEAR_LEAD) & (np.minimum(belonging[left], belonging[right]) < 0)
    return votes.pairs[np.where(together, wanted_apart, wanted_together)]


def dissent_notes(outvoted: Pairs) -> tuple[str, ...]:
    if not len(outvoted):
        return ()
    pairs = "1 pair" if len(outvoted) == 1 else f"{len(outvoted):,} pairs"
    return (
        f"On {pairs}, the content outweighed most of the workers who voted. A decision of yours would settle each.",
    )
