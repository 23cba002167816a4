"""The first stage for a large table: a sample of its rows shows how little a search can do and still find the matches.

Where duplicates stand out, most candidates are hopeless, and finding and comparing them would take most of the time.
"""

from dataclasses import replace

import numpy as np

from labeling.maths.arrays import Floats, Pairs
from learning.maths.candidates import Index, Search
from learning.maths.records.general import Network
from learning.maths.records.table import Norms, Records

FEWEST_ROWS = 60_000
"""In a smaller table, the sample would cost much of what it could save."""
MOST_LOST = 0.004
"""Of the sample's likely matches. Fewer are lost in the end, since either row of a pair may find the other."""
_SAMPLE, _MOST_STEP = 2000, 200
_LIKELY = -1.0
_LEAST_BUDGET = 100
_HIGHEST_FLOOR = 0.2
"""Answers may show that pairs as near as this are matches, whatever the first guess."""
_WORTH_DROPPING = 1 / 3


def thrifty_index(records: Records, norms: Norms, first: Network) -> Index:
    """The index of the records, with the budget and the floor that they need."""
    index, size = records.index(), len(records.cells)
    if size < FEWEST_ROWS:
        return index
    rows = np.arange(0, size, min(size // _SAMPLE + 1, _MOST_STEP), dtype=np.int32)
    search = records.search(index, rows)
    if not len(pairs := Pairs.of(*search.neighbours)):
        return index
    likely = pairs[records.looks(pairs, search.neighbours, norms).guess(first) > _LIKELY]
    # A sample with too few matches to lose one says nothing about the faintest.
    if not (spare := int(MOST_LOST * len(likely))):
        return index
    while (thriftier := replace(index, budget=index.budget // 2)).budget >= _LEAST_BUDGET:
        if not _faintest(likely, trial := records.search(thriftier, rows))[spare // 2]:
            break
        index, search = thriftier, trial
    floor = min(float(_faintest(likely, search)[spare]), _HIGHEST_FLOOR)
    return replace(index, floor=floor) if np.mean(search.nearness <= floor) > _WORTH_DROPPING else index


def _faintest(pairs: Pairs, search: Search) -> Floats:
    """The nearness of these pairs from the least up, with 0 for one that the search did not find."""
    nearness = np.zeros(len(pairs) + 1, np.float32)
    np.maximum.at(nearness, pairs.find(*search.neighbours), search.nearness)
    return np.sort(nearness[:-1])
