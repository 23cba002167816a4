"""Parts of a project that keep its structure: items come with their matches and their look-alikes."""

import numpy as np
from scipy import sparse

from labeling.maths.arrays import Bools, Ints, Pairs
from labeling.maths.groups import stable_order

HOPS = 3


def chains(labels: Ints) -> Pairs:
    """Each item with the next of its entity. Negative labels are no entity."""
    order = stable_order(labels + 1)
    linked = (np.diff(labels[order]) == 0) & (labels[order[1:]] >= 0)
    return Pairs.of(order[:-1][linked], order[1:][linked])


def snowball(wanted: Bools, links: Pairs, size: int, seed: int) -> Ints:
    """At most `size` sorted codes: random wanted items, each with the items a few links away.

    Items drawn singly from a large table would hardly ever include two that match.
    """
    if len(wanted) <= size:
        return np.arange(len(wanted))
    graph = sparse.csr_array((np.ones(len(links), bool), (links.left, links.right)), shape=(len(wanted),) * 2)
    graph = graph + graph.T
    free, room = np.ones(len(wanted), bool), size
    for start in np.random.default_rng(seed).permutation(np.flatnonzero(wanted))[: 2 * size]:
        reached = np.array([start])
        for _ in range(HOPS + 1):
            reached = reached[free[reached]]
            reached = reached[np.sort(np.unique(reached, return_index=True)[1])][:room]
            free[reached], room = False, room - len(reached)
            if not room or not len(reached):
                break
            reached = graph[reached].indices
        if not room:
            break
    return np.flatnonzero(~free)
