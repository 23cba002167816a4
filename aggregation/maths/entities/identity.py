"""Entity ids that last from one run to the next."""

import numpy as np

from labeling.maths.arrays import Ints
from labeling.maths.groups import best_within


def stable_ids(previous: Ints, labels: Ints, *, next_id: int = 1) -> Ints:
    """An entity id for each item, given its id in the last run (-1 for a new item) and its label now.

    An old id passes to the entity that holds most of its items; an entity that inherits several keeps
    the one it shares most items with. The rest get new ids, above every old one and from `next_id` up.
    """
    n_entities, known = labels.max(initial=-1) + 1, previous >= 0
    old_ids, old = np.unique(previous[known], return_inverse=True)
    overlaps, shared = np.unique(old.astype(np.int64) * n_entities + labels[known], return_counts=True)
    old, new = np.divmod(overlaps, max(n_entities, 1))
    heirs = best_within(old, shared.astype(float), len(old_ids))
    kept = best_within(new[heirs], shared[heirs].astype(float), n_entities)
    ids = np.empty(n_entities, np.int64)
    ids[kept >= 0] = old_ids[kept[kept >= 0]]
    ids[kept < 0] = max(next_id, old_ids.max(initial=0) + 1) + np.arange((kept < 0).sum())
    return ids[labels]
