"""The paper's eigenproblem, solved in the span of the labelled items so that its size is theirs."""

import numpy as np
from scipy.linalg import eigh

from labeling.maths.arrays import Floats, Pairs

DIMENSIONS = 10
REGULARISATION = 0.1
MOST_LABELLED = 500
"""The items that one projection learns from. The solve is cubic in them."""


def adjacency(size: int, pairs: Pairs, strength: Floats) -> Floats:
    table = np.zeros((size, size))
    table[pairs.left, pairs.right] = strength
    return table + table.T


def solve_projection(
    gram: Floats,
    links: Floats,
    *,
    by_degree: bool = False,
    dimensions: int = DIMENSIONS,
    regularisation: float = REGULARISATION,
) -> Floats:
    """Coefficients C, a row for each labelled item, such that the projection is W = Φᵀ C. `gram` is Φ Φᵀ.

    Each column w minimises wᵀ(ΦᵀLΦ + regularisation × I)w for a fixed wᵀΦᵀBΦw, where L is the Laplacian of
    the links, and B is I (multi-Laplacian) or, `by_degree`, D + I (LPP). If the items span fewer dimensions,
    the last columns are zero.
    """
    size = len(gram)
    coefficients = np.zeros((size, dimensions))
    if not np.any(gram):
        return coefficients
    # Unit scales on both sides let one regularisation serve any crowd and any vectors.
    links = links * size / (links.sum() or 1)
    scale = np.trace(gram) / size
    spread, basis = eigh(gram.astype(float) / scale)
    spread, basis = spread[spread > 1e-4], basis[:, spread > 1e-4]
    degree = links.sum(axis=1)
    cost = basis.T @ (np.diag(degree) - links) @ basis + np.diag(regularisation / spread)
    constraint = (basis.T * ((degree + 1) / 2)) @ basis if by_degree else None
    found = min(dimensions, len(spread))
    directions = eigh(cost, constraint, subset_by_index=(0, found - 1))[1]
    coefficients[:, :found] = (basis / spread) @ directions * np.sqrt(size) / scale
    return coefficients
