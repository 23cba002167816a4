"""When one detail, such as a given name or a size, is enough to part two records that are otherwise the same.

That depends on the table. Where plain duplicates differ only by slips and spellings, nobody replaced a word by
accident. Where they often differ by much, a replaced word is one more accident.
"""

import numpy as np

from labeling.maths.arrays import Bools, Floats, Ints
from learning.maths.values.column import Column, Compared
from learning.maths.values.likeness import ramp
from learning.maths.values.table import Values

_PARTING = {"number", "mark", "word", "name", "passage", "distance"}
_OF_ONE_THING = ("person", "company", "address", "text", "date", "coordinates")
"""A price, a phone number or an e-mail address may change, and the thing stays the same."""
_CLEAR, _LOOSE, _WHOLLY, _RARE = 0.8, 0.7, 0.5, 0.5
_TIDY, _UNTIDY = 0.1, 0.22
"""Shares of loose matches. The public tables whose duplicates often contradict each other lie above the second."""
_STRAY = 0.005
_FEWEST_MATCHES = 4
_SAMPLE = 5000


def tidiness(values: Values, left: Ints, right: Ints) -> Floats:
    """From a table's likely matches, for each column: how far a contradiction in it parts two records, from 0 to 1."""
    step = len(left) // _SAMPLE + 1
    left, right = left[::step], right[::step]
    trust, count, loose = np.zeros(len(values.columns), np.float32), np.zeros(len(left), int), np.zeros(len(left), bool)
    for place, column in enumerate(values.columns):
        if column.type in _OF_ONE_THING:
            found = column.compare(left, right)
            clear = _contradicts(column, found)
            trust[place] = _bearing(column, found)
            if trust[place] > 0.5:
                count[found.at] += clear
                loose[found.at] |= ~clear & (found.alike < _LOOSE)
    # A single contradiction is what is in question, so it speaks for neither.
    untidy = loose | (count > 1)
    share = (untidy.sum() + _TIDY * _FEWEST_MATCHES) / (np.count_nonzero(untidy | (count == 0)) + _FEWEST_MATCHES)
    return trust * ramp(np.float32([share]), _UNTIDY, _TIDY) * ramp(_accidents(values, left, right), 2 * _STRAY, _STRAY)


def _accidents(values: Values, left: Ints, right: Ints) -> Floats:
    """How often even the steadiest column holds quite another value. Look-alikes differ in some columns, not in all."""
    found = [column.compare(left, right).alike for column in values.columns if column.usual_rarity >= _RARE]
    shares = [(np.count_nonzero(alike < _WHOLLY / 2) - 1) / len(alike) for alike in found if 2 * len(alike) > len(left)]
    return np.float32([min(shares) if len(shares) > 2 else 0])


def parted(values: Values, left: Ints, right: Ints, trust: Floats) -> Floats:
    """For each pair, the `tidiness` of the most trusted column in which it has a clear contradiction."""
    strongest = np.zeros(len(left), np.float32)
    for column, weight in zip(values.columns, trust, strict=True):
        if weight > 0:
            found = column.compare(left, right)
            clear = _contradicts(column, found)
            if column.type == "address":
                # Someone who has moved keeps a phone number, an e-mail address or a birthday.
                clear &= (found.alike >= _WHOLLY) | ~_share_a_contact(values, left[found.at], right[found.at])
            strongest[found.at[clear]] = strongest[found.at[clear]].clip(min=weight)
    return strongest


def _contradicts(column: Column, found: Compared) -> Bools:
    # Towns and categories go by many names, so another word among them says little.
    is_category = column.type == "text" and column.usual_rarity < _RARE
    clear = np.zeros(len(found.at), bool)
    for signal in found.conflicts.keys() & _PARTING - ({"word"} if is_category else set()):
        clear |= found.conflicts[signal] > _CLEAR
    return clear


def _bearing(column: Column, found: Compared) -> float:
    """0 for a column that differs among matches as it does among strangers, such as the day that a row was made."""
    is_rare = column.usual_rarity >= _RARE
    if is_rare and column.type == "person":
        return 1
    differing = found.alike < (_WHOLLY if is_rare and column.type != "date" else _LOOSE if is_rare else 1)
    shares = column.counts / max(column.counts.sum(), 1)
    by_chance = (1 - shares @ shares) * (len(differing) + 1)
    return float(ramp(np.float32([np.count_nonzero(differing) / max(by_chance, 1e-9)]), 0.7, 0.5)[0])


def _share_a_contact(values: Values, left: Ints, right: Ints) -> Bools:
    shared = np.zeros(len(left), bool)
    for column in values.columns:
        if column.type in ("phone", "email", "date"):
            shared |= (column.codes[left] == column.codes[right]) & (column.rarity[left] >= _RARE)
    return shared
