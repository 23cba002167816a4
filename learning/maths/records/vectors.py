"""Tokens as sparse vectors weighted by rarity, and sums over pairs of their rows."""

from functools import cached_property

import numpy as np
from scipy import sparse

from labeling.maths.arrays import Floats, Ints
from learning.maths.records.vocabulary import BITS, Vocabulary, buckets
from learning.maths.shards import slices
from learning.maths.text import Cells, Tokens

_MOST_INFORMATION = 4
_PAIRS_IN_CACHE = 5000


class Vectors:
    """One kind of token. A repeated token counts once, at its highest weight."""

    def __init__(self, cells: Cells, vocabulary: Vocabulary, tokens: Tokens, weights: Floats | None = None) -> None:
        self._cells, self._cell, self._bucket = cells, tokens.cell, buckets(tokens)
        self._weights = vocabulary.rarity(self._bucket) if weights is None else weights

    @cached_property
    def by_cell(self) -> sparse.csr_matrix:
        return self._matrix(self._cell, self._cells.lengths.size, self._weights)

    @cached_property
    def by_record(self) -> sparse.csr_matrix:
        weights = self._weights * self._cells.weights[self._cell]
        return self._matrix(self._cell // self._cells.width, len(self._cells), weights)

    @cached_property
    def information(self) -> Floats:
        """How much each cell tells its record from others, counted in rare tokens, as rows by columns."""
        information = row_sums(self.by_cell).clip(max=_MOST_INFORMATION) * self._cells.weights**2
        return information.reshape(self._cells.lengths.shape)

    def _matrix(self, row: Ints, n_rows: int, weights: Floats) -> sparse.csr_matrix:
        # One sort of whole numbers does it all, since a positive float's top 16 bits order as the float does.
        entries = (((row.astype(np.int64) << BITS) | self._bucket) << 16) | (weights.view(np.int32) >> 16)
        entries.sort()
        entries = entries[np.diff(entries >> 16, append=-1) != 0]
        data = (entries.astype(np.int32) << 16).view(np.float32)
        columns = (entries >> 16).astype(np.int32) & ((1 << BITS) - 1)
        bounds = np.searchsorted(entries, np.arange(n_rows + 1) << (BITS + 16)).astype(np.int32)
        return sparse.csr_matrix((data, columns, bounds), shape=(n_rows, 1 << BITS))


def overlap(vectors: sparse.csr_matrix, left: Ints, right: Ints) -> tuple[Floats, Floats]:
    """The cosine of each two rows, and the share of the smaller that is in the larger."""
    parts = slices(len(left), _PAIRS_IN_CACHE)
    shared = np.concatenate([row_sums(vectors[left[part]].multiply(vectors[right[part]])) for part in parts])
    size = row_sums(vectors.power(2)).clip(1e-9)
    return shared / np.sqrt(size[left] * size[right]), (shared / np.minimum(size[left], size[right])).clip(max=1)


def found_in(vectors: sparse.csr_matrix, rows: Ints, others: sparse.csr_matrix, other_rows: Ints) -> Floats:
    """The weight of each row's tokens that the other row has too."""
    return row_sums(vectors[rows].multiply(others.sign()[other_rows]))


def row_sums(matrix: sparse.csr_matrix) -> Floats:
    return np.asarray(matrix.sum(axis=1), dtype=np.float32).ravel()
