"""Columns of numbers, codes or dates that are part of what a thing is, whatever they are called.

A price or a count of views changes between two rows of one thing, and a house number or a vintage does not. Rows whose
names were retyped are surely duplicates, so they show which kind a column is.
"""

from collections.abc import Sequence

import numpy as np

from labeling.maths.arrays import Bools
from learning.maths.values.column import Column
from learning.maths.values.twins import Likenesses

SAME_AMOUNT = 0.95
_UNLIKE = 0.5
_SELDOM = 0.06
"""How often the duplicates may differ, as a share of how often strangers do. Four that all agree are enough."""


def are_inherent(columns: Sequence[Column], seen: Likenesses) -> Bools:
    is_measured = np.array([column.type in ("number", "code", "date") for column in columns])
    names = seen.is_rare & [column.type in ("person", "company", "text", "address") for column in columns]
    twins = seen.retyped(np.flatnonzero(~(seen.alike[names] < _UNLIKE).any(axis=0)), names)
    alike = seen.alike[:, twins]
    by_chance = (seen.strangers < SAME_AMOUNT).sum(axis=1) / (~np.isnan(seen.strangers)).sum(axis=1).clip(1)
    return is_measured & ((alike < SAME_AMOUNT).sum(axis=1) + 0.2 < _SELDOM * by_chance * (alike >= 0).sum(axis=1))
