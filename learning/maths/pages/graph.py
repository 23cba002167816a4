"""One block's pages as a graph of nearest neighbours, along which likeness spreads."""

from functools import cached_property

import numpy as np
from scipy import sparse

from labeling.maths.arrays import Floats, Pairs
from labeling.maths.groups import rank_within
from learning.maths.blockwise import ALL_PAIRS_ITEMS
from learning.maths.products import top_products
from learning.maths.tfidf import DENSE_ITEMS, compact, pair_products

NEIGHBOURS = 20
SPREAD = 0.97
"""The share of likeness that passes on at each step through the graph."""
USUAL_CROWDING = 0.08
SKETCH_SIZE = 256
SKETCH_STEPS = 40


class PageGraph:
    def __init__(self, vectors: sparse.csr_matrix, all_pairs: int = ALL_PAIRS_ITEMS) -> None:
        self.vectors = compact(vectors)[0]
        self.size = vectors.shape[0]
        self.blank = np.diff(vectors.indptr) == 0
        if self.size <= DENSE_ITEMS:
            self._table = (self.vectors @ self.vectors.T).toarray()
            found = Pairs(*np.triu_indices(self.size, 1))
        else:
            found = _likely_neighbours(self.vectors)
        likeness = np.tile(self.likeness(found), 2)
        page, other = np.append(found.left, found.right), np.append(found.right, found.left)
        rank = rank_within(page, likeness)
        closest = np.bincount(page, likeness * (rank < 5), self.size) / np.clip(self.size - 1, 1, 5)
        self.crowding = (closest + 0.003) / USUAL_CROWDING
        """How like its five nearest neighbours each page is; 1 is usual."""
        near = (rank < NEIGHBOURS) & (likeness > 0)
        # Edges between pages that are like many others count less, so that hubs do not join everything.
        hub = np.sqrt(self.crowding)
        strength = likeness[near] ** 2 / (hub[page[near]] * hub[other[near]])
        edges = sparse.csr_array((strength, (page[near], other[near])), shape=(self.size, self.size))
        edges = edges.maximum(edges.T)
        self.candidates = found if self.size <= all_pairs else Pairs.of(page[near], other[near])
        # The added degree keeps a page with only faint neighbours from passing as one of them.
        degree = edges.sum(axis=1)
        scale = sparse.diags_array((degree + 0.1 * degree.mean() + 1e-4) ** -0.5)
        self._step = (SPREAD * scale @ edges @ scale).astype(np.float32)

    def likeness(self, pairs: Pairs) -> Floats:
        if self.size <= DENSE_ITEMS:
            return self._table[pairs.left, pairs.right]
        return pair_products(self.vectors, pairs)

    def spread(self, sources: Floats) -> Floats:
        """(I - step)^-1 times `sources`: how much of each column reaches each page (Zhou et al. 2004)."""
        if self.size <= DENSE_ITEMS:
            return self._inverse @ sources
        # The heavy-ball iteration, with the best constants for eigenvalues within 1 ± SPREAD.
        pace = 2 / (1 + np.sqrt(1 - SPREAD**2)).item()
        previous, reached = np.zeros_like(sources), sources
        for _ in range(SKETCH_STEPS):
            previous, reached = reached, pace * (sources + self._step @ reached) + (1 - pace) * previous
        return reached

    @cached_property
    def surroundings(self) -> Floats:
        """A unit vector for each page that says which pages it reaches; in a large block, a random sketch of that."""
        if self.size <= DENSE_ITEMS:
            reach = self._inverse
        else:
            reach = self.spread(np.random.default_rng(0).standard_normal((self.size, SKETCH_SIZE), np.float32))
        return reach / np.linalg.norm(reach, axis=1, keepdims=True)

    @cached_property
    def _inverse(self) -> Floats:
        return np.linalg.inv(np.eye(self.size) - self._step.toarray())


def _likely_neighbours(vectors: sparse.csr_matrix) -> Pairs:
    """Each page looks up its 100 heaviest shared terms, and each term lists only its 100 heaviest pages."""
    shared = vectors[:, np.bincount(vectors.indices, minlength=vectors.shape[1]) > 1]
    if not shared.nnz:
        return Pairs.of()
    found = top_products(_heaviest(shared, 100), _heaviest(shared.T.tocsr(), 100), 2 * NEIGHBOURS).tocoo()
    return Pairs.of(found.row, found.col)


def _heaviest(matrix: sparse.csr_matrix, count: int) -> sparse.csr_matrix:
    entries = matrix.tocoo()
    keep = rank_within(entries.row, entries.data) < count
    return sparse.csr_matrix((entries.data[keep], (entries.row[keep], entries.col[keep])), shape=matrix.shape)
