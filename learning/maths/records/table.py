"""Records made ready to be searched and compared."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from labeling.maths.arrays import Floats, Ints, Pairs, Progress, no_progress
from labeling.maths.items import Items
from learning.maths.candidates import Index, Neighbours
from learning.maths.records.comparison import compare_in_shards
from learning.maths.records.features import features_of
from learning.maths.records.vocabulary import Vocabulary
from learning.maths.shards import Shards, in_process
from learning.maths.text import Cells


@dataclass(frozen=True)
class Records:
    """Cells, with each record's block and source as codes."""

    cells: Cells
    blocks: Ints
    sources: Ints

    @classmethod
    def of(cls, items: Items) -> Self:
        return cls(Cells.of(items.content), items.block_codes, items.source_codes)

    def take(self, rows: Ints) -> "Records":
        return Records(self.cells.take(rows), self.blocks[rows], self.sources[rows])

    def followed_by(self, other: "Records") -> "Records":
        blocks, sources = np.append(self.blocks, other.blocks), np.append(self.sources, other.sources)
        return Records(self.cells.followed_by(other.cells), blocks, sources)

    def index(self) -> Index:
        return Index.of(self.cells, self.blocks, self.sources)

    def neighbours(self, index: Index, rows: Ints, shards: Shards = in_process) -> Neighbours:
        """The other records that each of these rows finds in the index."""
        asking = self.take(rows)
        query, found = index.search(asking.cells, asking.blocks, asking.sources, shards)
        return Neighbours(rows[query], found)

    def features(
        self,
        pairs: Pairs,
        neighbours: Neighbours,
        vocabulary: Vocabulary,
        n_sources: int,
        shards: Shards = in_process,
        progress: Progress = no_progress,
    ) -> Floats:
        """The features of pairs that include all the `neighbours`. Only those are rivals to other pairs."""
        contends = np.zeros((2, len(pairs)), bool)
        query, found = (codes[neighbours.query != neighbours.found] for codes in neighbours)
        contends[(query > found).astype(np.int8), pairs.find(query, found)] = True
        comparison = compare_in_shards(self.cells, vocabulary, pairs, shards, progress)
        features = features_of(comparison, pairs, self.sources, n_sources, contends)
        features[self.blocks[pairs.left] != self.blocks[pairs.right]] = 0
        return features
