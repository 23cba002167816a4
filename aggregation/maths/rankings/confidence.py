"""How sure an order is: how near it is expected to be to the order that many more answers would give."""

import numpy as np
from scipy.sparse import csc_array
from scipy.special import betainc, ndtr

from aggregation.maths.rankings.ballots import RATED, TOP_RATING, Ballots
from aggregation.maths.rankings.classes import class_votes
from aggregation.maths.rankings.groups import divide, sums
from labeling.maths.arrays import Floats, Ints

EXACT_DISTANCES = 12
SLIGHT_TIE = 0.1


def order_confidence(ballots: Ballots, score: Floats, variance: Floats) -> tuple[Floats, Floats]:
    """By item, the chance that it is on the right side of a neighbour; by query, the expected Spearman.

    Spearman's correlation is 1 - 12 S / (n^3 - n), where S sums, over the pairs in the wrong order,
    the number of places between them. In long lists, distant pairs are sampled.
    """
    order = np.lexsort((-score, ballots.item_query))
    query, score, variance = ballots.item_query[order], score[order], variance[order]
    points = _rating_shares(ballots)[order]
    orders = ballots.only((ballots.kind != RATED) & points.any())
    places = orders.matrix(orders.place).tocsc()
    size = np.bincount(query).astype(float)
    lost, wrong, neighbours = np.zeros(len(size)), np.zeros(len(query)), np.zeros(len(query))

    distance = 1
    while distance < size.max(initial=0):
        stride = 1 + distance // EXACT_DISTANCES
        upper = np.flatnonzero(query[distance:] == query[:-distance])
        lower = upper + distance
        swapped = ndtr((score[lower] - score[upper]) / np.sqrt(variance[upper] + variance[lower]))
        # More ratings would only confirm a tie in the ratings; just the orders given can break it.
        tie = np.einsum("ij,ij->i", points[upper], points[lower]).clip(max=1) ** 2
        if len(tied := np.flatnonzero(tie > SLIGHT_TIE)):
            swapped[tied] += tie[tied] * (_outvoted(places, order[upper[tied]], order[lower[tied]]) - swapped[tied])
        lost += distance * stride * sums(query[upper], swapped, len(size))
        if distance == 1:
            for side in (upper, lower):
                wrong[side] += swapped
                neighbours[side] += 1
        distance += stride

    by_item = np.empty(len(query))
    by_item[order] = 1 - divide(wrong, neighbours)
    return by_item, (1 - 12 * divide(lost, size**3 - size)).clip(0, 1)


def _rating_shares(ballots: Ballots) -> Floats:
    """Items by points of the scale; all 0 for an item that fewer than two workers rated."""
    ratings = ballots.only(ballots.kind == RATED)
    votes = class_votes(ratings.item, ratings.place.round().astype(np.int64) - 1, ballots.n_items, TOP_RATING)
    count = votes.sum(axis=1, keepdims=True)
    return votes * (count > 1) / count.clip(min=1)


def _outvoted(places: csc_array, upper: Ints, lower: Ints) -> Floats:
    """The chance that most workers would put `lower` first, by a sign test; 0 where nobody ordered them."""
    above, below = places[:, upper], places[:, lower]
    lead = (below.multiply(above.sign()) - above.multiply(below.sign())).sign()
    votes, margin = abs(lead).sum(axis=0), lead.sum(axis=0)
    return np.where(votes > 0, betainc((votes + margin) / 2 + 1, (votes - margin) / 2 + 1, 0.5).clip(max=0.5), 0)
