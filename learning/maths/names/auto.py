"""The untrained matcher: the weight of the words that two names share, against the weight of the rest."""

import numpy as np
import polars as pl

from aggregation.maths.rankings.groups import divide
from labeling.maths.arrays import Floats
from learning.maths.names.alignment import Alignment, align

EXTRA_WORD = 0.25
"""A word that one name merely lacks (a middle name) counts this much of one that the other contradicts."""


def auto(queries: pl.Series, candidates: pl.Series) -> Floats:
    return alignment_score(align(queries, candidates))


def alignment_score(alignment: Alignment) -> Floats:
    """From 0 to 1. Above one half, the names more likely than not mean the same person."""
    shared = alignment.found.mean(axis=0)
    contradicted, most = np.sort(alignment.total - alignment.found, axis=0).clip(min=0)
    return divide(shared, shared + 1.5 * contradicted + EXTRA_WORD * (most - contradicted))
