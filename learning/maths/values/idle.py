"""Columns that have nothing to do with the thing, such as an order's status or a remark. They hide matches.

They are known by twins: rows that are plainly one thing agree in them only by chance. The tracks of one album share
much as well, so a column that could name the rows is set aside only on further evidence.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple, Self

import numpy as np
import polars as pl

from labeling.errors import quoted
from labeling.maths.arrays import Floats, Ints, Pairs
from labeling.maths.cells.types import hinted_by
from labeling.maths.groups import stable_order
from learning.maths.values.column import Column
from learning.maths.values.details import has_birthdays
from learning.maths.values.table import Values

WORDED = ("person", "company", "text")
_PERSONAL = ("phone", "email", "code", "coordinates")
"""Rows that share only a name, and never one of these, may be namesakes."""
FEWEST_IDLE = 3
"""The general scorer was fitted on tables with up to two."""
_FEWEST_TWINS = 10
_COMMON = 3.0
"""The surprise, as a natural logarithm, that a shared value must exceed to count."""
_BY_CHANCE, _NEARLY_EQUAL = 0.15, 0.75
_NAMING, _NAMING_PEOPLE, _FILLED = 0.7, 0.5, 0.7
_SAMPLE, _MOST_COLUMNS = 4000, 100


def with_idle_marked(values: Values) -> Values:
    is_tried = values.n_rows > 1 and 1 < len(values.columns) <= _MOST_COLUMNS
    idle = {column.name for column in _idle(values.columns)} if is_tried else set()
    marked = (
        replace(each, habits=each.habits | {"idle": True}) if each.name in idle else each for each in values.columns
    )
    return replace(values, columns=tuple(marked))


def idle_notes(columns: Sequence[Column]) -> tuple[str, ...]:
    names = ", ".join(quoted(column.name) for column in columns if column.is_idle)
    note = f"Plain duplicates agree only by chance in {names}, so these count for little until answers say otherwise."
    return (note,) if names else ()


def _idle(columns: Sequence[Column]) -> list[Column]:
    naming = [column for column in columns if _could_name(column) and "remark" not in hinted_by(column.name)]
    witnessed = _witnessed(columns)
    namesakes = next((pairs for pairs in map(_nearly_equal, naming) if len(pairs) >= _FEWEST_TWINS), Pairs.of())
    twins = witnessed if (is_sure := len(witnessed) >= _FEWEST_TWINS) else namesakes
    agreement = {column.name: _Agreement.of(column, twins) for column in columns}
    names = [column for column in naming if agreement[column.name].is_beyond_chance]
    are_retyped = any(_is_retyped(column, witnessed | namesakes) for column in names)
    told, remarks, others, are_kin = [], [], [], False
    for column in columns:
        found, hints = agreement[column.name], hinted_by(column.name)
        is_free = column.type == "text" and column.usual_rarity >= _NAMING
        if is_free and "remark" in hints:
            # In a list of comments by author, the comments are what is repeated.
            if naming and found.excess < 0.5 and (is_sure or not _could_name(column) or found.is_never):
                told.append(column)
        elif found.is_beyond_chance or not found.is_known:
            continue
        elif not _could_name(column):
            others.append(column)
        elif is_free and found.is_never and are_retyped and column is not naming[0] and not hints & {"name", "title"}:
            remarks.append(column)
        else:
            are_kin = True
    are_twins = is_sure or (are_retyped and not any(each.type in _PERSONAL or has_birthdays(each) for each in others))
    if not are_twins or len(told + remarks + others) < FEWEST_IDLE:
        others = []
    return told if are_kin else told + remarks + others


class _Agreement(NamedTuple):
    """Of a column among twins."""

    pairs: int
    excess: float
    """How much more alike they are than strangers, from 0 to 1."""
    noise: float
    is_never: bool
    """Whether no more are nearly equal than among strangers. A title is, in the twins that are true duplicates."""

    @classmethod
    def of(cls, column: Column, twins: Pairs) -> Self:
        strangers = np.roll(twins.right, len(twins) // 2)
        alike, by_chance = (column.compare(twins.left, others).alike for others in (twins.right, strangers))
        if not len(alike) or not len(by_chance):
            return cls(0, 0, 0, True)
        room = max(1 - by_chance.mean(), 1e-6)
        equal, expected = (len(alike) * np.mean(each > _NEARLY_EQUAL) for each in (alike, by_chance))
        is_never = equal <= expected + 3 * np.sqrt(expected + 1) + 0.01 * len(alike)
        noise = by_chance.std() / room * np.sqrt(1 / len(alike) + 1 / len(by_chance))
        return cls(min(len(alike), len(by_chance)), (alike.mean() - by_chance.mean()) / room, noise, is_never)

    @property
    def is_known(self) -> bool:
        return self.pairs >= _FEWEST_TWINS

    @property
    def is_beyond_chance(self) -> bool:
        return self.is_known and self.excess > _BY_CHANCE + self.noise


def _could_name(column: Column) -> bool:
    if column.usual_share < _FILLED:
        return False
    if column.type == "person":
        # The same few full names on many rows are those of clerks or agents.
        are_staff = column.counts.sum() > 4 * len(column.counts) and _has_phrases(column)
        return column.usual_rarity >= _NAMING_PEOPLE and not are_staff
    return column.type in (*WORDED, "address") and column.usual_rarity >= _NAMING


def _has_phrases(column: Column) -> bool:
    return 2 * column.texts.str.contains(" ", literal=True).sum() > len(column.texts)


def _is_retyped(column: Column, pairs: Pairs) -> bool:
    """Whether it is spelt now so and now otherwise, as in duplicates. An album's artist is only repeated."""
    alike = column.compare(pairs.left, pairs.right).alike
    return bool(((alike > 0.5) & (alike < 1)).sum() > 1 + 0.05 * len(alike))


def _witnessed(columns: Sequence[Column]) -> Pairs:
    """Pairs that share an uncommon value, and more beside it than any two rows taken at random do."""
    pairs = Pairs.of(*np.hstack([_sharing_a_value(column, _SAMPLE // len(columns)) for column in columns]))
    shared = _surprises(columns, pairs.left, pairs.right)
    rest = shared.sum(axis=0) - shared.max(axis=0)
    # Each column is shuffled by itself, so that no real twins are among these.
    random = np.random.default_rng(0)
    by_chance = sum(
        _surprises([column], *stable_order(column.codes)[random.integers(len(column.codes), size=(2, _SAMPLE))])[0]
        for column in columns
    )
    return pairs[rest > np.quantile(by_chance, 1 - 3 / max(len(pairs), 100))]


def _surprises(columns: Sequence[Column], left: Ints, right: Ints) -> Floats:
    """Columns by pairs."""
    found = np.zeros((len(columns), len(left)))
    for place, column in enumerate(columns):
        codes = column.codes[left]
        shared = (codes > 0) & (codes == column.codes[right]) & (left != right)
        found[place] = shared * _surprise(column, codes)
    return found


def _surprise(column: Column, codes: Ints) -> Floats:
    """How unlikely it is that another row has the same value by chance. 0 for a common value."""
    rows = len(column.codes)
    return (np.log(rows / (column.counts[codes] - 1).clip(1)) - min(_COMMON, np.log(rows) / 2.3)).clip(0)


def _sharing_a_value(column: Column, count: int) -> Ints:
    """The two ends of about so many pairs that share an uncommon value."""
    rows = stable_order(column.codes)
    codes = column.codes[rows]
    at = np.flatnonzero((codes[1:] == codes[:-1]) & (codes[1:] > 0) & (_surprise(column, codes[1:]) > 0))
    return rows[_some(at, count) + np.array([[0], [1]])]


def _nearly_equal(column: Column) -> Pairs:
    """Rows whose values have several words, stand side by side when sorted, and are nearly equal."""
    rows = stable_order(column.codes)
    tried = _some(np.arange(1, len(rows) * _has_phrases(column)), _SAMPLE // 2)
    found = column.compare(rows[tried - 1], rows[tried])
    at = tried[found.at[found.alike > _NEARLY_EQUAL]]
    if not len(at) or len(at) < 3 * len(tried) * _chance_repeats(column):
        return Pairs.of()
    return Pairs.of(rows[at - 1], rows[at])


def _chance_repeats(column: Column) -> float:
    """The share of the values that would repeat another if their first words were dealt out anew: John Smith."""
    first, rest = (each.hash().to_numpy() for each in column.texts.str.splitn(" ", 2).struct.unnest())
    return 1 - pl.Series(np.random.default_rng(0).permutation(first) + 3 * rest).n_unique() / len(first)


def _some(places: Ints, count: int) -> Ints:
    return places[:: len(places) // count + 1]
