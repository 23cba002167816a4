"""One record to stand for each entity."""

import numpy as np
import polars as pl

from labeling.maths.arrays import Floats, Ints
from labeling.maths.groups import best_within


def canonical_items(content: pl.DataFrame, labels: Ints) -> Ints:
    """For each label, the code of the item whose values the others share most."""
    support = sum((_support(column, labels) for column in content), np.zeros(len(labels)))
    return best_within(labels, support, labels.max(initial=-1) + 1)


def _support(column: pl.Series, labels: Ints) -> Floats:
    """How many items of the entity have this value, plus a fraction that grows with its length."""
    length = pl.col("value").str.strip_chars().str.len_chars().fill_null(0)
    support = pl.when(length > 0).then(pl.len().over("label", "value") + length / (length + 1)).otherwise(0.0)
    return pl.DataFrame({"label": labels, "value": column}).select(support).to_series().to_numpy()
