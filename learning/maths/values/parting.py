"""When one detail, such as a given name or a size, is enough to part two records that are otherwise the same.

That depends on the table. Where plain duplicates differ only by slips and spellings, nobody replaced a word by
accident. Where they often differ by much, a replaced word is one more accident.
"""

from typing import NamedTuple, Self

import numpy as np

from labeling.maths.arrays import Bools, Floats, Ints
from learning.maths.values.likeness import ramp
from learning.maths.values.table import Values

_PARTING = ("number", "mark", "word", "name", "passage", "distance")
_OF_ONE_THING = ("person", "company", "address", "text", "date", "coordinates")
"""A price, a phone number or an e-mail address may change, and the thing stays the same."""
_CLEAR, _LOOSE = 0.8, 0.7
_TIDY, _UNTIDY = 0.1, 0.22
"""Shares of loose matches. The public tables whose duplicates contradict each other all lie above the second."""
_FEWEST_MATCHES = 4
_SAMPLE = 5000


class Details(NamedTuple):
    """By pair."""

    contradictions: Ints
    """The number of columns that clearly contradict each other."""
    is_loose: Bools
    """Whether any other column is unlike."""

    @classmethod
    def of(cls, values: Values, left: Ints, right: Ints) -> Self:
        count, loose = np.zeros(len(left), np.int32), np.zeros(len(left), bool)
        for column in values.columns:
            if column.type in _OF_ONE_THING:
                found = column.compare(left, right)
                clear = np.zeros(len(found.at), bool)
                for signal in found.conflicts.keys() & set(_PARTING):
                    clear |= found.conflicts[signal] > _CLEAR
                count[found.at] += clear
                loose[found.at] |= ~clear & (found.alike < _LOOSE)
        return cls(count, loose)


def tidiness(values: Values, left: Ints, right: Ints) -> float:
    """From a table's likely matches: 1 if they differ by no more than slips, and 0 if they often do."""
    step = len(left) // _SAMPLE + 1
    count, loose = Details.of(values, left[::step], right[::step])
    # A single contradiction is what is in question, so it speaks for neither.
    heard = count != 1
    share = (np.count_nonzero(heard & (loose | (count > 1))) + _TIDY * _FEWEST_MATCHES) / (
        heard.sum() + _FEWEST_MATCHES
    )
    return float(ramp(np.array(share), _UNTIDY, _TIDY))


def parted(values: Values, left: Ints, right: Ints) -> Floats:
    """1 for the pairs with a clear contradiction, and 0 for the rest."""
    return (Details.of(values, left, right).contradictions > 0).astype(np.float32)
