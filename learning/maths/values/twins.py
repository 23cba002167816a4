"""Twins: rows that are plainly one thing, found from single columns before anything is known of the table.

Columns that describe a thing repeat together, so rows that are nearly equal in one are so in another too. A name that
stands alone must show by itself that it repeats more often than its words would by chance.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
import polars as pl
from scipy.sparse.csgraph import connected_components
from scipy.special import bdtrc

from labeling.maths.arrays import Bools, Floats, Ints, Pairs
from labeling.maths.groups import stable_order
from learning.maths.values.column import Column, Compared
from learning.maths.values.measures import MEASURES

RARE = 0.5
"""The rarity of an ordinary value in a column that is more than a category."""
_SAME_WORDS, _NEARLY_EQUAL, _UNLIKE = 0.93, 0.75, 0.5
_FALSE_LINKS = 1e-3
"""The chance that any two of a table's unrelated columns are taken to repeat together."""
_SAMPLE, _STRANGERS, _FEWEST_PAIRS = 3000, 400, 100
_LONG = 100
_TIMES_CHANCE, _FEWEST_REPEATS, _STRAY = 3, 3, 0.004


@dataclass(frozen=True)
class Likenesses:
    """Of pairs that are nearly equal in some column, and of strangers. Columns by pairs, and NaN for a blank."""

    alike: Floats
    is_retyped: Bools
    found_by: Bools
    strangers: Floats
    chance: Floats
    """For each column, the share of all pairs that are nearly equal in it."""
    is_rare: Bools

    @classmethod
    def of(cls, columns: Sequence[Column]) -> Self:
        is_rare = np.array([column.usual_rarity >= RARE for column in columns])
        count = max(_SAMPLE // max(is_rare.sum(), 1), _FEWEST_PAIRS)
        found = [_repeated(each, count) if rare else Pairs.of() for each, rare in zip(columns, is_rare, strict=True)]
        pairs, rows = Pairs.from_keys(np.unique(np.concatenate([each.keys for each in found]))), len(columns[0].codes)
        random = np.random.default_rng(0)
        one = random.integers(rows, size=_STRANGERS)
        ends = np.append(pairs.left, one), np.append(pairs.right, (one + random.integers(1, rows, len(one))) % rows)
        alike = np.full((len(columns), len(ends[0])), np.nan)
        retyped = np.zeros(alike.shape, bool)
        for place, column in enumerate(columns):
            compared = column.compare(*ends)
            alike[place, compared.at], retyped[place, compared.at] = compared.alike, is_retyped(compared)
        alike, strangers = np.split(alike, [len(pairs)], axis=1)
        filled = np.array([column.counts.sum() for column in columns], float).clip(2)
        equal = [column.counts @ (column.counts - 1.0) for column in columns]
        near = ((strangers > _NEARLY_EQUAL) & (strangers < 1)).sum(axis=1) / (~np.isnan(strangers)).sum(axis=1).clip(1)
        chance = (near + (np.add(equal, [2 * len(each) + 2 for each in found])) / (filled * (filled - 1))).clip(max=1)
        found_by = np.array([np.isin(pairs.keys, each.keys) for each in found])
        return cls(alike, retyped[:, : len(pairs)], found_by, strangers, chance, is_rare)

    def families(self) -> Ints:
        """A code for each column, shared by those that repeat together. Categories join none: namesakes share a sex."""
        found_by = self.found_by.astype(np.float32)
        agreeing, filled = ((found_by @ each.T).astype(int) for each in (self._agree, ~np.isnan(self.alike)))
        is_linked = bdtrc(agreeing - 1, filled, self.chance) < _FALSE_LINKS / len(agreeing) ** 2
        return connected_components(is_linked & self.is_rare, directed=False)[1]

    def twins(self, witnesses: Bools, names: Bools) -> Ints:
        """The likelier half of the pairs that agree in two of these columns, and are not unlike in any name."""
        agree = self._agree[witnesses]
        at = np.flatnonzero((agree.sum(axis=0) > 1) & ~(self.alike[witnesses & names] < _UNLIKE).any(axis=0))
        surprise = -np.log(self.chance[witnesses]) @ agree[:, at]
        return at[surprise >= np.median(surprise) - 1e-6] if len(at) else at

    def retyped(self, pairs: Ints, names: Bools) -> Ints:
        return pairs[self.is_retyped[names][:, pairs].any(axis=0)]

    @property
    def _agree(self) -> Bools:
        return self.alike > _NEARLY_EQUAL


class Repeats(NamedTuple):
    """Whether a column's values recur more often than with their beginnings dealt out anew, as John Smith does not."""

    as_written: bool
    retyped: bool
    """With a slip or in another spelling, as in duplicates. An album's artist is only repeated."""

    @classmethod
    def of(cls, column: Column) -> Self:
        rows = stable_order(column.codes)[np.count_nonzero(column.codes == 0) :]
        # A stretch of the sorted values is as crowded as the whole.
        some = rows[max(0, len(rows) - _SAMPLE) // 2 :][:_SAMPLE]
        if (found := _recurring(column, some)).max() < _FEWEST_REPEATS:
            return cls(False, False)
        dealt = np.random.default_rng(0).choice(rows, len(some), replace=False)
        texts = _halves(column, some)[0] + _halves(column, dealt)[1]
        shuffled = Column.of(texts, column.type, len(texts))
        by_chance = _recurring(shuffled, np.arange(len(texts)))
        return cls(*(found >= _TIMES_CHANCE * by_chance + _FEWEST_REPEATS + _STRAY * len(some)).tolist())


def _repeated(column: Column, count: int) -> Pairs:
    """About so many pairs whose values are equal and uncommon, or stand side by side when sorted and nearly so."""
    rows = stable_order(column.codes)
    codes = column.codes[rows]
    is_filled, is_equal = codes[:-1] > 0, codes[1:] == codes[:-1]
    is_uncommon = column.counts[codes[1:]] <= np.sqrt(len(rows))
    at = _some(np.flatnonzero(is_filled & is_equal & is_uncommon), count)
    if column.type not in MEASURES and len(at) < count / 2:
        tried = _some(np.flatnonzero(is_filled & ~is_equal), 2 * count)
        found = column.compare(rows[tried], rows[tried + 1])
        at = np.append(at, tried[found.at[found.alike > _NEARLY_EQUAL]])
    return Pairs.of(rows[at], rows[at + 1])


def _recurring(column: Column, rows: Ints) -> Ints:
    """How many of these rows equal their neighbour in the order of their sorted words, and how many retype it."""
    text = pl.first().str.head(_LONG)
    key = pl.when(text.str.len_chars() < _LONG).then(text.str.extract_all(r"\d+|[^\d ]+").list.sort().list.join(" "))
    rows = rows[column.texts.gather(column.codes[rows]).to_frame().select(key.otherwise(text).arg_sort()).to_series()]
    found = column.compare(rows[:-1], rows[1:])
    return np.array([np.count_nonzero(found.alike == 1), np.count_nonzero(is_retyped(found))])


def is_retyped(found: Compared) -> Bools:
    """One that merely has a word more is not."""
    conflict = np.max([0 * found.alike, *found.conflicts.values()], axis=0)
    is_near = (found.alike > _NEARLY_EQUAL) & (found.alike < 1) & (conflict < _UNLIKE)
    return is_near & ((found.within < 1) | (found.alike > _SAME_WORDS))


def _halves(column: Column, rows: Ints) -> tuple[pl.Series, pl.Series]:
    """The first word and the rest, or else two halves of the only word."""
    text = pl.first()
    cut = text.str.extract("^([^ ]*) ").str.len_chars().fill_null(text.str.len_chars() // 2)
    halves = column.texts.gather(column.codes[rows]).to_frame().select(a=text.str.head(cut), b=text.str.slice(cut))
    return halves["a"], halves["b"]


def _some(places: Ints, count: int) -> Ints:
    return places[:: len(places) // count + 1]
