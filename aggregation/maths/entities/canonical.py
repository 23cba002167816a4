"""One record to stand for each entity."""

import numpy as np
import polars as pl

from labeling.maths.arrays import Floats, Ints
from labeling.maths.groups import best_within, sharing


def canonical_items(content: pl.DataFrame, labels: Ints) -> Ints:
    """For each label, the code of the item whose values the others share most."""
    sizes = np.bincount(labels)[labels]
    rivals = np.flatnonzero(sizes > 1)
    many = np.flatnonzero(sizes[rivals] > 2)
    support, theirs = np.zeros(len(labels)), labels[rivals]
    support[rivals] = sum(_support(column.gather(rivals), theirs, many) for column in content)
    return best_within(labels, support, labels.max(initial=-1) + 1)


def _support(column: pl.Series, labels: Ints, many: Ints) -> Floats:
    """How many items of the entity have this value, plus a fraction that grows with its length.

    Only the rows at `many` are counted, since two items share a value alike or not at all.
    """
    length, count = column.str.strip_chars().str.len_chars().fill_null(0).to_numpy(), np.ones(len(labels))
    count[many] = sharing(column.gather(many).hash().to_numpy(), labels[many])
    return (length > 0) * (count + length / (length + 1))
