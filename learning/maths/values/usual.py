"""What is usual in a table's columns, so that a few rows can be judged as they would be among all."""

import json
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
import polars as pl

from labeling.maths.arrays import Floats, Ints
from learning.maths.shards import Arrays, pack_texts, unpack_texts
from learning.maths.values.atoms import places
from learning.maths.values.reading import Habits

_FAR_MORE = 4
"""Among so many times more texts, searching for each is quicker than a join."""


class Counts(NamedTuple):
    """In how many rows each text stands. Those of one row only are left out."""

    texts: pl.Series
    rows: Ints

    @classmethod
    def of(cls, texts: pl.Series, rows: Ints) -> Self:
        return cls(texts.filter(rows > 1), rows[rows > 1].astype(np.int32))

    def rows_with(self, texts: pl.Series) -> Ints:
        if len(texts) * _FAR_MORE < len(self.texts) and self.texts.is_sorted():
            at = self.texts.search_sorted(texts).clip(0, len(self.texts) - 1)
            return np.where(self.texts.gather(at) == texts, self.rows[at.to_numpy()], np.int64(1))
        return np.append(self.rows, np.int64(1))[places(self.texts, texts)]


def rarity_of(rows: Ints, n_rows: int) -> Floats:
    """1 for a text of one row, and nearly 0 for one of every row."""
    return (1 - np.log(rows) / np.log(n_rows + 2)).clip(0.02).astype(np.float32)


@dataclass(frozen=True)
class UsualColumn:
    type: str
    habits: Habits
    dummies: list[str]
    values: Counts
    tokens: Counts


@dataclass(frozen=True)
class Usual:
    n_rows: int
    columns: dict[str, UsualColumn]

    def pack(self) -> Arrays:
        columns = [[name, column.type, column.habits, column.dummies] for name, column in self.columns.items()]
        counts = [each for column in self.columns.values() for each in (column.values, column.tokens)]
        return {
            "usual.about": np.frombuffer(json.dumps([self.n_rows, columns]).encode(), np.uint8),
            "usual.sizes": np.array([len(each.rows) for each in counts], np.int64),
            "usual.rows": np.concatenate([np.zeros(0, np.int32), *(each.rows for each in counts)]),
            **pack_texts("usual.texts", pl.concat([pl.Series(dtype=pl.String), *(each.texts for each in counts)])),
        }

    @classmethod
    def unpack(cls, arrays: Arrays) -> Self:
        n_rows, columns = json.loads(arrays["usual.about"].tobytes())
        texts, rows, sizes = unpack_texts("usual.texts", arrays), arrays["usual.rows"], arrays["usual.sizes"].tolist()
        parts = (slice(end - size, end) for end, size in zip(np.cumsum(sizes).tolist(), sizes, strict=True))
        counts = (Counts(texts[part], rows[part]) for part in parts)
        return cls(
            n_rows,
            {
                name: UsualColumn(kind, habits, dummies, next(counts), next(counts))
                for name, kind, habits, dummies in columns
            },
        )
