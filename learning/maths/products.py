"""The largest entries in each row of a product of sparse matrices: the step that every search here rests on."""

from itertools import pairwise

import numpy as np
from scipy import sparse

from labeling.maths.groups import rank_within
from labeling.maths.threads import cores
from learning.maths.tfidf import compact

try:
    from sparse_dot_topn import _has_openmp_support, sp_matmul_topn
except ImportError:
    # It has no wheel for Linux on Arm, so it is not installed there.
    sp_matmul_topn = None

BLOCK_PRODUCTS = 2_000_000
THREADED_ROWS = 2000


def _by_blocks(left: sparse.csr_matrix, right: sparse.csr_matrix, count: int, floor: float) -> sparse.csr_matrix:
    """SciPy makes whole rows of the product, so few enough are made at a time to bound the memory."""
    work = np.cumsum(left.astype(bool) @ np.diff(right.indptr).astype(np.int64)) // BLOCK_PRODUCTS
    edges = [0, *(np.flatnonzero(np.diff(work)) + 1), left.shape[0]]
    rows, columns, values = [], [], []
    for start, stop in pairwise(edges):
        block = (left[start:stop] @ right).tocoo()
        rank = rank_within(block.row, block.data)
        kept = np.flatnonzero((rank < count) & (block.data > floor))
        kept = kept[np.lexsort((rank[kept], block.row[kept]))]
        rows.append(block.row[kept] + start)
        columns.append(block.col[kept])
        values.append(block.data[kept])
    ends = np.searchsorted(np.concatenate(rows), np.arange(left.shape[0] + 1))
    return sparse.csr_matrix((np.concatenate(values), np.concatenate(columns), ends), (left.shape[0], right.shape[1]))


def top_products(left: sparse.csr_matrix, right: sparse.csr_matrix, count: int, floor: float = 0) -> sparse.csr_matrix:
    """`left @ right` with the `count` largest entries of each row that are above `floor`, the largest first."""
    if sp_matmul_topn is None:
        return _by_blocks(left, right, count, floor)
    if 0 < left.nnz < right.shape[0]:
        # It copies all of `right` in each call, which for many small calls would take quadratic time.
        left, used = compact(left)
        right = right[used]
    # It holds Python's lock, so only its own threads can keep the other cores at work.
    threads = cores() if _has_openmp_support and left.shape[0] >= THREADED_ROWS else 1
    return sp_matmul_topn(left, right, count, threshold=floor, sort=True, n_threads=threads)
