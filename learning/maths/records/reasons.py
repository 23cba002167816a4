"""A record pair's log-odds, told by column.

The measures of likeness overlap, so one may get a large weight that another takes back, and alone it means nothing.
What they say together, for and against, is shared out among the columns that agree and that differ.
"""

import numpy as np

from labeling.maths.arrays import Floats
from learning.maths.records.features import AGAINST, CONTENT, GENERAL, by_column

_FOR = [GENERAL.index(name) for name in CONTENT if name not in AGAINST]
_AGAINST = [GENERAL.index(name) for name in CONTENT if name in AGAINST]
_CLEARLY = 0.25
"""Where a column's agreeing turns into differing."""


def contributions_of(features: Floats, weights: Floats) -> Floats:
    """With the base rate, which is the same for all pairs and so is no reason, a row adds up to the log-odds."""
    parts = features * weights
    (agrees, differs), (agreeing, differing) = by_column(features), by_column(parts)
    sums = np.stack([parts[:, _FOR].sum(1) + agreeing.sum(1), parts[:, _AGAINST].sum(1) + differing.sum(1)])
    parts[:, [0, *_FOR, *_AGAINST]] = 0
    importance = 1 + np.subtract(*by_column(weights)).clip(0)
    for total, by_cell, target, otherwise in (
        (sums.clip(min=0).sum(axis=0), agrees * (agrees >= _CLEARLY), agreeing, "alike overall"),
        (sums.clip(max=0).sum(axis=0), differs * (agrees < _CLEARLY), differing, "little in common"),
    ):
        shares = by_cell * importance
        target[:] = total[:, None] * shares / shares.sum(axis=1, keepdims=True).clip(1e-9)
        parts[:, GENERAL.index(otherwise)] = total - target.sum(axis=1)
    return parts
