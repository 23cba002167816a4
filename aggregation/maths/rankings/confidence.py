"""How sure an order is: how near it is expected to be to the order that many more answers would give."""

import numpy as np
from scipy.special import ndtr

from aggregation.maths.rankings.groups import divide, sums
from labeling.maths.arrays import Floats, Ints

EXACT_DISTANCES = 12


def order_confidence(query: Ints, score: Floats, variance: Floats) -> tuple[Floats, Floats]:
    """By item, the chance that it is on the right side of a neighbour; by query, the expected Spearman.

    Spearman's correlation is 1 - 12 S / (n^3 - n), where S sums, over the pairs in the wrong order,
    the number of places between them. In long lists, distant pairs are sampled.
    """
    order = np.lexsort((-score, query))
    query, score, variance = query[order], score[order], variance[order]
    size = np.bincount(query).astype(float)
    lost, wrong, neighbours = np.zeros(len(size)), np.zeros(len(query)), np.zeros(len(query))

    distance = 1
    while distance < size.max(initial=0):
        stride = 1 + distance // EXACT_DISTANCES
        upper = np.flatnonzero(query[distance:] == query[:-distance])
        lower = upper + distance
        swapped = ndtr((score[lower] - score[upper]) / np.sqrt(variance[upper] + variance[lower]))
        lost += distance * stride * sums(query[upper], swapped, len(size))
        if distance == 1:
            for side in (upper, lower):
                wrong[side] += swapped
                neighbours[side] += 1
        distance += stride

    by_item = np.empty(len(query))
    by_item[order] = 1 - divide(wrong, neighbours)
    return by_item, (1 - 12 * divide(lost, size**3 - size)).clip(0, 1)
