"""tf-idf over hashed terms. Nothing here is as large as the hash space, let alone its square."""

from dataclasses import dataclass
from typing import Self, TypeAlias

import numpy as np
from scipy import sparse

from labeling.maths.arrays import Floats, Ints, Pairs
from learning.maths.shards import Arrays, slices, unpack_matrix

Rows: TypeAlias = sparse.csr_matrix | Floats

DENSE_ITEMS = 1000
"""Up to this many items, a table of all items by all items is the quickest way."""


@dataclass(frozen=True)
class Frequencies:
    """In how many of `documents` each of the sorted `terms` occurs."""

    terms: Ints
    counts: Ints
    documents: int

    @classmethod
    def of(cls, counts: sparse.csr_matrix) -> Self:
        terms, found = np.unique(counts.indices, return_counts=True)
        return cls(terms.astype(np.int32), found.astype(np.int32), counts.shape[0])

    def count_of(self, terms: Ints) -> Ints:
        if not len(self.terms):
            return np.zeros(len(terms), np.int32)
        at = np.searchsorted(self.terms, terms).clip(max=len(self.terms) - 1)
        return np.where(self.terms[at] == terms, self.counts[at], 0)

    def pack(self) -> Arrays:
        return {"terms": self.terms, "term_counts": self.counts, "documents": np.array([self.documents])}

    @classmethod
    def unpack(cls, arrays: Arrays) -> Self:
        terms, counts, documents = arrays["terms"], arrays["term_counts"], int(arrays["documents"].item())
        if terms.ndim != 1 or terms.shape != counts.shape or documents < 0:
            raise ValueError("each term needs a count")
        if np.any((counts < 0) | (counts > documents)):
            raise ValueError("a term is in more documents than there are")
        return cls(terms, counts, documents)


def tfidf(
    counts: sparse.csr_matrix, *collections: Frequencies, power: float = 1.0, part_bits: int = 31
) -> sparse.csr_matrix:
    """Sublinear counts times rarity to the `power`, with rarity judged over all the collections.

    Columns that agree above their low `part_bits` form one part of the vector. Each part gets length 1.
    """
    terms, term = np.unique(counts.indices, return_inverse=True)
    found = sum(collection.count_of(terms) for collection in collections)
    # The added documents keep a word that most of a small collection shares from counting for nothing.
    documents = sum(collection.documents for collection in collections) + 30
    rarity = np.log(documents / (found + 0.5)) ** power
    values = (1 + np.log(counts.data.astype(np.float32))) * rarity[term]
    row = np.repeat(np.arange(counts.shape[0]), np.diff(counts.indptr))
    part = row * ((counts.shape[1] >> part_bits) + 1) + (counts.indices >> part_bits)
    values /= np.sqrt(np.bincount(part, values**2))[part]
    return sparse.csr_matrix((values.astype(np.float32), counts.indices, counts.indptr), shape=counts.shape)


def compact(matrix: sparse.csr_matrix) -> tuple[sparse.csr_matrix, Ints]:
    """The matrix without its empty columns, and the columns kept. A product costs time for every column."""
    used, columns = np.unique(matrix.indices, return_inverse=True)
    shape = (matrix.shape[0], max(len(used), 1))
    return sparse.csr_matrix((matrix.data, columns, matrix.indptr), shape=shape), used


def pair_products(rows: Rows, pairs: Pairs, others: Rows | None = None) -> Floats:
    """The dot product of each pair's two rows, the second taken from `others` if they are given."""
    others = rows if others is None else others
    if rows.shape[0] <= DENSE_ITEMS:
        table = rows @ others.T
        return (table if isinstance(table, np.ndarray) else table.toarray())[pairs.left, pairs.right]
    if sparse.issparse(rows):
        rows, others = sparse.csr_array(rows), sparse.csr_array(others)
    parts = slices(len(pairs), max(1, 2_000_000 * rows.shape[0] // max(rows.size, 1)))
    return np.concatenate([(rows[pairs.left[part]] * others[pairs.right[part]]).sum(axis=1) for part in parts])


def checked_matrix(name: str, arrays: Arrays, columns: int) -> sparse.csr_matrix:
    """A matrix of positive entries from a model file, safe to compute with."""
    matrix = unpack_matrix(name, arrays)
    matrix.check_format(full_check=True)
    if matrix.shape[1] != columns or np.any(matrix.data <= 0):
        raise ValueError(f"{name} is not a matrix of terms")
    return matrix
