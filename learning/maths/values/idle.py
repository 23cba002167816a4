"""Columns that have nothing to do with the thing, such as an order's status. Many of them hide every match.

They are known by plain twins: rows that share rare values in several other columns agree in them only by chance.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from labeling.errors import quoted
from labeling.maths.arrays import Floats, Ints, Pairs
from labeling.maths.groups import stable_order
from learning.maths.values.column import Column

WORDED = ("person", "company", "text")
FEWEST_IDLE = 3
"""The general scorer was fitted on tables with up to two."""
_WITNESSES, _FEWEST_TWINS = 3, 20
_COMMON, _SURPRISE = 3.0, 4.0
"""In natural logarithms: what a shared value must exceed to count, and all but the rarest of them together."""
_BY_CHANCE, _NAMING = 0.15, 0.75
_SAMPLE, _MOST_COLUMNS = 4000, 100


def with_idle_marked(columns: Sequence[Column]) -> list[Column]:
    idle = _idle_names(columns)
    return [replace(each, habits=each.habits | {"idle": True}) if each.name in idle else each for each in columns]


def _idle_names(columns: Sequence[Column]) -> list[str]:
    if not _WITNESSES < len(columns) <= _MOST_COLUMNS or len(twins := _twins(columns)) < _FEWEST_TWINS:
        return []
    idle = {column.name: column for column in columns if _agrees_by_chance(column, twins)}
    # Rows whose names differ as strangers' do are households, not twins.
    if any(column.type == "person" for column in idle.values()):
        return []
    if len(idle) >= FEWEST_IDLE:
        return list(idle)
    # Even one column of remarks would pass for the rows' names, and part them all.
    naming = [column for column in columns if column.type in WORDED and column.usual_rarity >= _NAMING]
    is_named = any(column.name not in idle for column in naming)
    return [column.name for column in naming if is_named and column.name in idle and column.type == "text"]


def idle_notes(columns: Sequence[Column]) -> tuple[str, ...]:
    names = ", ".join(quoted(column.name) for column in columns if column.is_idle)
    note = f"Plain duplicates agree only by chance in {names}, so these count for little until answers say otherwise."
    return (note,) if names else ()


def _twins(columns: Sequence[Column]) -> Pairs:
    pairs = Pairs.of(*np.hstack([_sharing_a_value(column, _SAMPLE // len(columns)) for column in columns]))
    surprise = np.zeros((len(columns), len(pairs)))
    for place, column in enumerate(columns):
        codes = column.codes[pairs.left]
        shared = (codes > 0) & (codes == column.codes[pairs.right])
        surprise[place] = shared * (_surprise(column, codes) - _COMMON).clip(0)
    is_many = np.count_nonzero(surprise, axis=0) >= _WITNESSES
    return pairs[is_many & (surprise.sum(axis=0) - surprise.max(axis=0) > _SURPRISE)]


def _surprise(column: Column, codes: Ints) -> Floats:
    """How unlikely it is that another row has the same value by chance."""
    return np.log(len(column.codes) / (column.counts[codes] - 1).clip(1))


def _sharing_a_value(column: Column, count: int) -> Ints:
    """The two ends of about so many pairs that share an uncommon value."""
    rows = stable_order(column.codes)
    codes = column.codes[rows]
    at = np.flatnonzero((codes[1:] == codes[:-1]) & (codes[1:] > 0) & (_surprise(column, codes[1:]) > _COMMON))
    at = at[:: len(at) // count + 1]
    return np.stack([rows[at], rows[at + 1]])


def _agrees_by_chance(column: Column, twins: Pairs) -> bool:
    strangers = np.roll(twins.right, len(twins) // 2)
    alike, by_chance = (column.compare(twins.left, others).alike for others in (twins.right, strangers))
    if min(len(alike), len(by_chance)) < _FEWEST_TWINS:
        return False
    return bool(alike.mean() - by_chance.mean() < _BY_CHANCE * (1 - by_chance.mean()))
