"""A model that misplaces one item can fuse two whole entities. A question about other items of the two shows it."""

import numpy as np

from aggregation.maths.pairs.votes import Votes
from labeling.maths.arrays import Ints, pair_keys
from learning.maths.planning.questions import Questions, stake

LEAST_PAIRS = 6
"""A fusion of fewer pairs is not worth a second question."""


def bridge_questions(votes: Votes, parts: Ints, entities: Ints, barred: Ints) -> Questions:
    """For each two `parts` of an entity that hang together by the model's word on one item: two other items of them.

    `parts` are the entities by content alone. The `barred` items are not shown.
    """
    sizes, ends = np.bincount(parts), np.column_stack([votes.left, votes.right])
    one, other = parts[ends].T
    is_large = (np.minimum(sizes[one], sizes[other]) > 1) & (sizes[one] * sizes[other] >= LEAST_PAIRS)
    rows = np.flatnonzero((one != other) & is_large & (entities[votes.left] == entities[votes.right]))
    rows = rows[np.argsort(keys := pair_keys(one[rows], other[rows]), kind="stable")]
    members = np.setdiff1d(np.arange(len(parts)), barred)
    members = members[np.argsort(parts[members], kind="stable")]
    starts = np.searchsorted(parts[members], np.arange(len(sizes) + 1))
    found = []
    for link in np.split(rows, np.unique(np.sort(keys), return_index=True)[1])[1:]:
        shown, sides = np.unique(ends[link]), parts[ends[link[0]]]
        if votes.same[link].any() and min(np.count_nonzero(parts[shown] == side) for side in sides) == 1:
            fresh = [np.setdiff1d(members[starts[side] : starts[side + 1]], shown) for side in sides]
            fresh = [items[entities[items] == entities[ends[link[0], 0]]] for items in fresh]
            found += [(fresh[0][0], fresh[1][0])] if all(map(len, fresh)) else []
    one, other = np.array(found, int).reshape(-1, 2).T
    return Questions(one, other, stake(sizes[parts[one]], sizes[parts[other]]))
