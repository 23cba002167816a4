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
MOST_LOST = 0.005
"""Of the sample's likely matches. A pair is lost if neither of its rows finds the other."""
_SAMPLE, _MOST_STEP = 3000, 200
_LIKELY = -1.5
"""Log odds. Answers often turn such pairs into matches, so they must stay among the candidates too."""
_HALVINGS = 3
_HIGHEST_FLOOR = 0.2
"""Answers may show that pairs as near as this are matches, whatever the first guess."""
_NEIGHBOUR_COST = 500
"""Comparing a record with a neighbour takes as long as spending this much of the budget."""
_WORTHWHILE = 0.75
"""No match is risked unless the work falls below this share."""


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
    likely = likely[:: len(likely) // _SAMPLE + 1]
    # A sample with too few matches to lose one says nothing about the faintest.
    if not (spare := int(MOST_LOST * len(likely))):
        return index
    asking, choices = np.unique(np.concatenate([rows, likely.left, likely.right])), []
    for budget in index.budget >> np.arange(_HALVINGS + 1):
        trial = records.search(thrifty := replace(index, budget=int(budget)), asking)
        if not (floor := min(float(_faintest(likely, trial)[spare]), _HIGHEST_FLOOR)):
            break
        kept = np.isin(trial.neighbours.query[trial.nearness > floor], rows).sum() / len(rows)
        choices.append((budget + _NEIGHBOUR_COST * kept, replace(thrifty, floor=floor)))
    worthwhile = _WORTHWHILE * (index.budget + _NEIGHBOUR_COST * len(search.nearness) / len(rows))
    return min([(worthwhile, index), *choices], key=lambda choice: choice[0])[1]


def _faintest(pairs: Pairs, search: Search) -> Floats:
    """The nearness of these pairs from the least up, with 0 for one that the search did not find."""
    nearness = np.zeros(len(pairs) + 1, np.float32)
    np.maximum.at(nearness, pairs.find(*search.neighbours), search.nearness)
    return np.sort(nearness[:-1])
