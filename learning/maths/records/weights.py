"""The features' weights before any vote: general ones, adjusted to what a table shows of itself.

`python -m benchmarks.default_weights` fits the numbers.
"""

import numpy as np
from scipy.ndimage import gaussian_filter1d

from labeling.maths.arrays import Floats
from learning.maths.records.features import GENERAL, ROUGH_CHANCE, by_column, log_odds

TABLE_TERMS = ("size of the table", "duplicates for each record", "agreement of telling columns")
DEFAULTS = {
    "base rate of matches": -1.09,
    "similar spelling": 1.00,
    "shared words": 1.00,
    "shared numbers and codes": 1.81,
    "different numbers and codes": -1.09,
    "similar cells": 1.00,
    "one's cells are within the other's": 0.00,
    "conflicting cells": -1.68,
    "words replaced by others": -2.00,
    "identical": 2.00,
    "alike overall": 0.00,
    "little in common": -5.00,
    "from the same source": -4.32,
    "alike across sources": 1.95,
    "each other's best match": 2.16,
    "well ahead of the next best match": 1.27,
    "one has a better match": -1.86,
    "both have a better match": -4.02,
    "both match the same other records": 0.00,
    "each matches other records": -0.77,
    "size of the table": -1.49,
    "duplicates for each record": 1.21,
    "agreement of telling columns": 1.30,
}
_VALLEY_SPREAD = 2.5
_VALLEY_DEPTH = 0.7
_SAMPLE = 200_000
_MOST_TELLING = 15


def default_weights(features: Floats, n_records: int) -> Floats:
    """From the features of a table's candidates."""
    weights = term_weights(features, n_records) @ np.array([DEFAULTS[name] for name in (*GENERAL, *TABLE_TERMS)])
    shift = _valley(log_odds(features, weights))
    weights[0] -= shift
    weights[GENERAL.index("identical")] += max(shift, 0)
    return weights.round(3)


def _valley(odds: Floats) -> float:
    """The log-odds near zero at which pairs are fewest. Matches and others are two heaps, and there they part.

    The search only goes downhill, so it never crosses a heap of look-alikes, such as the members of households.
    """
    counts, edges = np.histogram(odds, bins=81, range=(-10.125, 10.125))
    places = edges[:-1] + 0.125
    cost = np.log(gaussian_filter1d(counts.astype(float), 3) + 1) + (places / _VALLEY_SPREAD) ** 2 / 2
    at = middle = len(cost) // 2
    while 0 < at < len(cost) - 1 and cost[lower := at - 1 + int(cost[at - 1 : at + 2].argmin())] < cost[at]:
        at = lower
    # In a shallow valley the two heaps overlap, and its lowest point is no better a place to cut.
    return float(places[at]) if cost[middle] - cost[at] > _VALLEY_DEPTH else 0.0


def term_weights(features: Floats, n_records: int) -> Floats:
    """Features by terms: how much of each feature's weight comes from each of `GENERAL` and `TABLE_TERMS`."""
    terms = np.zeros((features.shape[1], len(GENERAL) + len(TABLE_TERMS)))
    np.fill_diagonal(terms[: len(GENERAL)], 1)
    chance = features[:, ROUGH_CHANCE]
    size, duplicates, telling = terms[:, len(GENERAL) :].T
    size[0] = np.log((n_records + 10) / 1000) / 5
    duplicates[0] = np.log((chance.sum(dtype=float) + 3) / (n_records + 10)).clip(-2, 2)
    # Identical records match in a table of any size, however few duplicates it has.
    identical = GENERAL.index("identical")
    size[identical], duplicates[identical] = -size[0], -duplicates[0]
    step = len(features) // _SAMPLE + 1
    features, chance = features[::step], chance[::step].astype(float)
    by_column(telling)[0][:] = _telling(features, chance)
    return terms


def _telling(features: Floats, chance: Floats) -> Floats:
    """Fellegi and Sunter's agreement weight: how much more a column agrees in likely matches than in near misses."""
    agrees, differs = by_column(features)
    filled = agrees + differs > 0
    in_matches = (chance @ agrees + 7) / (chance @ filled + 10)
    in_others = ((1 - chance) @ agrees + 1.5) / ((1 - chance) @ filled + 10)
    weights = np.log(in_matches / in_others.clip(0.01)).clip(0)
    # Many columns are not that many independent pieces of evidence.
    total = weights @ ((chance @ filled + 1) / (chance.sum() + 1))
    return weights / max(1, total / _MOST_TELLING) / 3
