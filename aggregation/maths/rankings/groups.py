"""Sums, ranks and correlations within many groups at once. `group` numbers each row's group from 0."""

import numpy as np
import polars as pl

from labeling.maths.arrays import Floats, Ints

TINY = 1e-12


def divide(top: Floats | Ints, bottom: Floats | Ints) -> Floats:
    """The quotient, and 0 where there is nothing to divide by."""
    return np.divide(top, bottom, out=np.zeros(np.shape(top)), where=bottom > TINY)


def sums(group: Ints, values: Floats | Ints, count: int = 0) -> Floats:
    return np.bincount(group, values, count).astype(np.float64, copy=False)


def means(group: Ints, values: Floats | Ints, count: int = 0) -> Floats:
    return divide(sums(group, values, count), np.bincount(group, minlength=count))


def centred(group: Ints, values: Floats) -> Floats:
    return values - means(group, values)[group]


def ranks(group: Ints, values: Floats | Ints) -> Floats:
    """Ranks from 1 for the smallest value in each group. Ties share the mean of their places."""
    if not len(values):
        return np.zeros(0)
    distinct = np.unique(values)
    key = group.astype(np.int64) * len(distinct) + np.searchsorted(distinct, values)
    size = np.bincount(group)
    return pl.Series(key).rank("average").to_numpy() - (np.cumsum(size) - size)[group]


def correlations(group: Ints, one: Floats, other: Floats, count: int = 0) -> Floats:
    """Pearson's correlation in each group; 0 where either side is constant."""
    one, other = centred(group, one), centred(group, other)
    spread = np.sqrt(sums(group, one**2, count) * sums(group, other**2, count))
    return divide(sums(group, one * other, count), spread).clip(-1, 1)


def spearman(group: Ints, one: Floats, other: Floats, count: int = 0) -> Floats:
    """Spearman's correlation in each group; 0 where either side is constant."""
    return correlations(group, ranks(group, one), ranks(group, other), count)


def codes(column: pl.Series) -> tuple[pl.Series, Ints]:
    """A text column's distinct values, sorted, and each row's position among them."""
    column = column.cast(pl.String).fill_null("")
    names = column.unique().sort()
    return names, column.cast(pl.Enum(names)).to_physical().to_numpy().astype(np.int64)


def renumber(keys: Ints) -> tuple[Ints, Ints]:
    """The distinct keys, sorted, and each row's position among them."""
    if len(keys) and keys.max() < 16 * len(keys):
        # Dense keys need no sort.
        present = np.zeros(keys.max() + 1, bool)
        present[keys] = True
        return np.flatnonzero(present), np.cumsum(present, dtype=np.int32)[keys].astype(np.int64) - 1
    return np.unique(keys, return_inverse=True)
