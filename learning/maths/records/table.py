"""Records made ready to be searched and compared."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import polars as pl

from labeling.maths.arrays import Floats, Ints, Pairs, Progress, no_progress
from labeling.maths.items import Items
from learning.maths.candidates import Index, Neighbours, Search
from learning.maths.records.comparison import LIKENESS, Comparison, compare_in_shards
from learning.maths.records.general import Looks
from learning.maths.records.sources import source_habits
from learning.maths.records.standing import Graph
from learning.maths.records.steadiness import Steadiness
from learning.maths.records.vectors import Vectors
from learning.maths.records.vocabulary import Vocabulary
from learning.maths.shards import Arrays, Shards, in_process
from learning.maths.text import Cells, Tokenizer
from learning.maths.values import Usual, Values
from learning.maths.values.contradictions import Contradictions
from learning.maths.values.idle import with_idle_marked

_SAMPLE = 2000


@dataclass(frozen=True)
class Norms:
    """What is usual in a table, against which any two of its records are judged."""

    vocabulary: Vocabulary
    steadiness: Steadiness
    usual: Usual
    information: Floats
    """By column."""

    @classmethod
    def of(cls, records: "Records") -> Self:
        vocabulary = Vocabulary.of(records.cells)
        sample = records.cells.take(slice(None, None, len(records.cells) // _SAMPLE + 1))
        information = Vectors(sample, vocabulary, Tokenizer(sample).words()).information
        filled = max(1, np.count_nonzero(sample.row_lengths))
        steadiness = Steadiness.of(records.cells, vocabulary)
        return cls(vocabulary, steadiness, records.values.usual, information.sum(axis=0) / filled)

    @property
    def of_words(self) -> Arrays:
        return self.vocabulary.packed | self.steadiness.pack() | {"information": self.information}

    def pack(self) -> Arrays:
        return self.of_words | self.usual.pack()

    @classmethod
    def unpack(cls, arrays: Arrays, width: int) -> Self:
        information = arrays["information"].reshape(width)
        return cls(Vocabulary.unpack(arrays), Steadiness.unpack(arrays), Usual.unpack(arrays), information)


@dataclass(frozen=True)
class Records:
    """A table's values, with each record's block and source as codes."""

    values: Values
    blocks: Ints
    sources: Ints
    written: pl.DataFrame
    """The cells as they came."""
    cells: Cells

    @classmethod
    def of(
        cls, items: Items, ignored: Sequence[str], types: Mapping[str, str] | None = None, usual: Usual | None = None
    ) -> Self:
        blank = pl.repeat("", len(items), dtype=pl.String, eager=True)
        content = items.content.with_columns(blank.alias(name) for name in ignored)
        values = Values.of(content, {**(types or {}), **items.types}, usual)
        values = values if usual else with_idle_marked(values)
        return cls(values, items.block_codes, items.source_codes, content, Cells.of(values.search_text()))

    def after(self, known: "Records", rows: Ints, blocks: Ints, sources: Ints) -> Self:
        """With these rows of the table whose norms they were read by in front, and with the codes of them all."""
        values, written = self.values.after(known.values, rows), pl.concat([known.written[rows], self.written])
        return type(self)(values, blocks, sources, written, known.cells.take(rows).followed_by(self.cells))

    @cached_property
    def contradictions(self) -> Contradictions:
        return Contradictions(self.values)

    @cached_property
    def copies(self) -> Ints:
        """A code for each record, shared by those of its block that have the same values."""
        rows = pl.DataFrame(np.column_stack([self.blocks, *(column.codes for column in self.values.columns)]))
        return rows.to_struct().rank("dense").cast(pl.Int32).to_numpy()

    def index(self) -> Index:
        return Index.of(self.cells, self.blocks, self.sources)

    def search(self, index: Index, rows: Ints, shards: Shards = in_process) -> Search:
        """The other records that each of these rows finds in the index of all."""
        cells = self.cells if len(rows) == len(self.cells) else self.cells.take(rows)
        search = index.search(cells, self.blocks[rows], self.sources[rows], shards)
        query, found = search.neighbours
        other = rows[query] != found
        return search._replace(neighbours=Neighbours(rows[query[other]], found[other]), nearness=search.nearness[other])

    def looks(
        self,
        pairs: Pairs,
        neighbours: Neighbours,
        norms: Norms,
        shards: Shards = in_process,
        progress: Progress = no_progress,
    ) -> Looks:
        """Of one pair or more, which include all the `neighbours`."""
        found = np.zeros((2, len(pairs)), bool)
        found[(neighbours.query > neighbours.found).astype(np.int8), pairs.find(*neighbours)] = True
        comparison = compare_in_shards(self.cells, self.values, norms.of_words, pairs, shards, progress)
        comparison.measures[self.blocks[pairs.left] != self.blocks[pairs.right]] = 0
        graph = Graph(pairs, found, self.sources)
        habits = source_habits(graph, comparison.measures[:, LIKENESS], self.cells.lengths)
        return Looks(comparison, graph, max(norms.usual.n_rows, 2), habits)

    def widened(self, looks: Looks, further: Pairs, norms: Norms, shards: Shards) -> Looks:
        """With more pairs, which are nobody's rivals."""
        graph = looks.graph
        more = compare_in_shards(self.cells, self.values, norms.of_words, further, shards, no_progress)
        at = np.searchsorted(graph.pairs.keys, further.keys)
        comparison = Comparison(*(np.insert(old, at, new, 0) for old, new in zip(looks.comparison, more, strict=True)))
        pairs, found = Pairs.from_keys(np.insert(graph.pairs.keys, at, further.keys)), np.insert(graph.found, at, 0, 1)
        return replace(looks, comparison=comparison, graph=Graph(pairs, found, self.sources))
