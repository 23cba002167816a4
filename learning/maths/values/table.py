"""All the columns of a table."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
import polars as pl

from labeling.maths.arrays import Floats, Ints
from learning.maths.values.column import Column
from learning.maths.values.dummies import find_dummies
from learning.maths.values.likeness import SIGNALS
from learning.maths.values.usual import Usual


class Comparison(NamedTuple):
    """`Compared` for all columns. The first three are pairs by columns, and NaN where a cell is blank."""

    alike: Floats
    within: Floats
    rarity: Floats
    conflicts: Floats
    """Pairs by `SIGNALS`: the strongest in any column."""


@dataclass(frozen=True)
class Values:
    columns: tuple[Column, ...]
    n_rows: int

    @classmethod
    def of(cls, content: pl.DataFrame, types: Mapping[str, str] | None = None, usual: Usual | None = None) -> Self:
        """`types` overrule those that the values suggest. With `usual`, the rows are judged as part of that table."""
        n_rows, given = (usual.n_rows, usual.columns) if usual else (content.height, {})
        columns = [Column.of(cells, (types or {}).get(cells.name), n_rows, given.get(cells.name)) for cells in content]
        if not usual:
            columns = [column.without(found) for column, found in zip(columns, find_dummies(columns), strict=True)]
        return cls(tuple(columns), n_rows)

    def after(self, known: "Values", rows: Ints) -> Self:
        """With these rows of the table whose `usual` it was read with in front."""
        columns = (column.after(other, rows) for column, other in zip(self.columns, known.columns, strict=True))
        return type(self)(tuple(columns), self.n_rows)

    @cached_property
    def usual(self) -> Usual:
        return Usual(self.n_rows, {column.name: column.usual for column in self.columns})

    def search_text(self) -> pl.DataFrame:
        return pl.DataFrame([column.search_text() for column in self.columns])

    def compare(self, left: Ints, right: Ints) -> Comparison:
        alike, within, rarity = np.full((3, len(self.columns), len(left)), np.nan, np.float32)
        conflicts = dict(zip(SIGNALS, strongest := np.zeros((len(SIGNALS), len(left)), np.float32), strict=True))
        for place, column in enumerate(self.columns):
            found = column.compare(left, right)
            at = found.at
            alike[place, at], within[place, at], rarity[place, at] = found.alike, found.within, found.rarity
            for signal, strength in found.conflicts.items():
                conflicts[signal][at] = np.maximum(conflicts[signal][at], strength)
        return Comparison(alike.T, within.T, rarity.T, strongest.T)
