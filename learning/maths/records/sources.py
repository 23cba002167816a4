"""What a table's sources mean. Two catalogues each name a thing once, but "web" and "phone" say nothing."""

import numpy as np
from scipy.special import logit

from labeling.maths.arrays import Floats, Ints
from learning.maths.records.standing import Graph

HABITS = ("look-alikes keep to a source", "candidates depend on it", "its cells have their own shape", "few sources")
BY_SOURCES = {f"{where}{what}": 0 for where in ("within a source", "across sources") for what in ("", *HABITS)}


def source_habits(graph: Graph, likeness: Floats, lengths: Ints) -> Floats:
    """`HABITS`. All but the last are near 0 for sources that were dealt out by chance."""
    sources, found = graph.sources, graph.found.any(axis=0)
    sizes, within = np.bincount(sources), np.equal(*sources[graph.ends])
    by_chance = np.clip(((sizes / len(sources)) ** 2).sum(), 0.01, 0.99)

    def excess(weights: Floats) -> float:
        share = (weights @ within + 4 * by_chance) / (weights.sum() + 4)
        return float(logit(share.clip(0.01, 0.99)) - logit(by_chance))

    # The share of the variance in a column's lengths that lies between the sources, beyond what chance gives.
    shapes = np.log1p(lengths.T.astype(float))
    between = [np.bincount(sources, shape - shape.mean()) ** 2 @ (1 / sizes.clip(1)) for shape in shapes]
    explained = (between / (shapes.var(axis=1) + 1e-4) - 2 * (len(sizes) - 1)).clip(0) / len(sources)
    shaped = np.tanh(4 * np.sqrt(explained.max() / (1 - by_chance)))
    habits = [
        np.tanh(excess(found * likeness.astype(float) ** 6)),
        np.tanh(abs(excess(found.astype(float)))),
        shaped,
        by_chance,
    ]
    return np.array(habits, np.float32).round(4)


def by_sources(graph: Graph, rows: Ints, habits: Floats) -> Floats:
    """`BY_SOURCES` for some of the pairs. All are 0 in a table of one source."""
    same, terms = np.equal(*graph.sources[graph.ends[:, rows]]), np.append(np.float32(1), habits)
    return np.hstack([np.outer(same & graph.sources.any(), terms), np.outer(~same, terms)])
