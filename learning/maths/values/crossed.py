"""Columns that complete a name, as a brand does "garden hose". Many things share the name, and differ only there.

A seller looks just the same, and parts nothing. Slips tell the two apart: a row whose name is misspelt is a copy, so
it has the brand of a row that is spelt right, while its seller is a new one as often as any row's is.
"""

from collections.abc import Sequence

import numpy as np
from scipy.special import bdtr

from labeling.maths.arrays import Bools, Ints
from learning.maths.values.column import Column
from learning.maths.values.twins import RARE, is_retyped

_SHARED_NAMES = 0.8
"""The rarity of a name that several rows usually have."""
_MOST_NAMES, _MOST_SLIPS, _MOST_COLUMNS = 60, 150, 12
_OFTEN, _BY_CHANCE = 0.3, 0.005


def completing(columns: Sequence[Column]) -> Bools:
    """Such columns, and the names that they complete."""
    found = np.zeros(len(columns), bool)
    worded = [place for place, column in enumerate(columns) if column.type in ("text", "company")][:_MOST_COLUMNS]
    for name in (place for place in worded if RARE <= columns[place].usual_rarity < _SHARED_NAMES):
        slipped, meant = _slips(columns[name])
        for place in worded if len(slipped) else ():
            found[[name, place]] |= _completes(columns[place], columns[name], slipped, meant)
    return found


def _slips(name: Column) -> tuple[Ints, Ints]:
    """Some rows whose name is a common one with a slip, and the code of the name that each means."""
    codes, rows = np.unique(name.codes, return_index=True)
    counts = name.counts[codes]
    common = rows[np.argsort(-counts, kind="stable")[: min(_MOST_NAMES, np.count_nonzero(counts > 2))]]
    rare = rows[counts == 1]
    rare = rare[:: len(rare) // _MOST_SLIPS + 1]
    one, other = np.repeat(rare, len(common)), np.tile(common, len(rare))
    is_slip = is_retyped(name.compare(one, other))
    is_slip &= np.bincount(one, is_slip)[one] == 1
    return one[is_slip], name.codes[other[is_slip]]


def _completes(column: Column, name: Column, slipped: Ints, meant: Ints) -> bool:
    def joined(names: Ints, values: Ints) -> Ints:
        return ((names.astype(np.int64) << 32) | values)[values > 0]

    is_meant = np.isin(name.codes, meant)
    kinds, counts = np.unique(joined(name.codes[is_meant], column.codes[is_meant]), return_counts=True)
    alone, is_new = (counts == 1).sum() / max(counts.sum(), 1), ~np.isin(joined(meant, column.codes[slipped]), kinds)
    return bool(alone > _OFTEN and bdtr(is_new.sum(), len(is_new), alone) < _BY_CHANCE)
