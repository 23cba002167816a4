"""What was concluded about a table's sources, in words, since it changes which records can be one entity."""

import numpy as np
import polars as pl

from labeling.errors import listed
from labeling.maths.arrays import Ints

LEAST_MATCHED = 10
"""With fewer records in entities of two or more, there is nothing to conclude from."""
RARE = 0.1
"""A source seldom repeats a thing if it does so at under this share of the rate that chance would give."""

TWO_LISTS = (
    "Judging by the answers, these rows are two lists put together, each written in its own way. So look-alikes that "
    "are written the same way are mostly kept apart. If you know where each row came from, give that as its source."
)


def source_notes(sources: pl.Series, codes: Ints, labels: Ints, declared: tuple[str, ...]) -> tuple[str, ...]:
    """`declared` are the sources that the requester has said to be free of duplicates."""
    partners = np.bincount(labels)[labels] - 1
    if not codes.any() or np.count_nonzero(partners) < LEAST_MATCHED:
        return ()
    _, group, members = np.unique((labels.astype(np.int64) << 32) | codes, return_inverse=True, return_counts=True)
    by_chance = np.bincount(codes, partners) * np.bincount(codes) / len(codes)
    clean = np.bincount(codes, members[group] - 1) <= RARE * by_chance
    names = sources.unique().sort()
    seldom, often = ([name for name in names.filter(kind) if name not in declared] for kind in (clean, ~clean))
    notes = []
    if seldom:
        notes.append(
            f"Judging by the data and any answers, these sources seldom name a thing twice: {listed(seldom)}. "
            "So look-alikes within each are mostly kept apart. If that is wrong, answer a few HITs, "
            "or ignore the source column."
        )
    if often:
        notes.append(
            f"Judging by the data and any answers, these sources have duplicates of their own: {listed(often)}. "
            "If they have none, mark them as free of duplicates."
        )
    return tuple(notes)
