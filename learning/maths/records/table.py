"""Records made ready to be searched and compared."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

from labeling.maths.arrays import Floats, Ints, Pairs, Progress, no_progress
from labeling.maths.items import Items
from learning.maths.candidates import Index, Neighbours
from learning.maths.records.comparison import compare_in_shards
from learning.maths.records.features import features_of
from learning.maths.records.vectors import Vectors
from learning.maths.records.vocabulary import Vocabulary
from learning.maths.shards import Shards, in_process
from learning.maths.text import Cells, Tokenizer

_SAMPLE = 2000


@dataclass(frozen=True)
class Norms:
    """What is usual in a table, against which any two of its records are judged."""

    vocabulary: Vocabulary
    information: Floats
    """By column."""
    n_sources: int

    @classmethod
    def of(cls, records: "Records", earlier: Vocabulary | None) -> Self:
        vocabulary = Vocabulary.of(records.cells)
        vocabulary = vocabulary | earlier if earlier else vocabulary
        sample = records.cells.take(slice(None, None, len(records.cells) // _SAMPLE + 1))
        information = Vectors(sample, vocabulary, Tokenizer(sample).words()).information
        filled = max(1, np.count_nonzero(sample.row_lengths))
        return cls(vocabulary, information.sum(axis=0) / filled, int(records.sources.max(initial=0)) + 1)


@dataclass(frozen=True)
class Records:
    """Cells, with each record's block and source as codes."""

    cells: Cells
    blocks: Ints
    sources: Ints

    @classmethod
    def of(cls, items: Items, ignored: Sequence[str]) -> Self:
        blank = pl.repeat("", len(items), dtype=pl.String, eager=True)
        content = items.content.with_columns(blank.alias(name) for name in ignored)
        return cls(Cells.of(content), items.block_codes, items.source_codes)

    def take(self, rows: Ints) -> "Records":
        return Records(self.cells.take(rows), self.blocks[rows], self.sources[rows])

    def followed_by(self, other: "Records") -> "Records":
        blocks, sources = np.append(self.blocks, other.blocks), np.append(self.sources, other.sources)
        return Records(self.cells.followed_by(other.cells), blocks, sources)

    def index(self) -> Index:
        return Index.of(self.cells, self.blocks, self.sources)

    def neighbours(self, index: Index, rows: Ints, shards: Shards = in_process) -> Neighbours:
        """The other records that each of these rows finds in the index of all."""
        asking = self if len(rows) == len(self.cells) else self.take(rows)
        query, found = index.search(asking.cells, asking.blocks, asking.sources, shards)
        other = rows[query] != found
        return Neighbours(rows[query[other]], found[other])

    def features(
        self,
        pairs: Pairs,
        neighbours: Neighbours,
        norms: Norms,
        shards: Shards = in_process,
        progress: Progress = no_progress,
    ) -> Floats:
        """`features_of` pairs that include all the `neighbours`."""
        found = np.zeros((2, len(pairs)), bool)
        found[(neighbours.query > neighbours.found).astype(np.int8), pairs.find(*neighbours)] = True
        usual = float(norms.information.sum())
        comparison = compare_in_shards(self.cells, norms.vocabulary, usual, pairs, shards, progress)
        comparison.measures[self.blocks[pairs.left] != self.blocks[pairs.right]] = 0
        return features_of(comparison, pairs, self.sources, norms.n_sources, found)
