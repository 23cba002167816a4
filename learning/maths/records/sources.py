"""What a table's sources mean. Two catalogues each name a thing once, but "web" and "phone" say nothing."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import logit

from labeling.maths.arrays import Floats, Ints
from labeling.maths.groups import best_within
from learning.maths.records.standing import Graph

HABITS = (", if they are lists", ", if they are two lists")
BY_SOURCES = tuple(f"{where}{what}" for where in ("within a source", "across sources") for what in ("", *HABITS))
PARTNERS = ("within a source that repeats", "across sources that repeat", "the same partner", "other partners")
_NEARLY_AS_GOOD = 0.07


def source_habits(graph: Graph, likeness: Floats, lengths: Ints) -> Floats:
    """From 0 to 1: how surely the sources are separate lists, and the same if there are just two.

    Lists write their cells in their own ways, or have look-alikes across them far more than within.
    """
    sources, found = graph.sources, graph.found.any(axis=0)
    sizes, within = np.bincount(sources), np.equal(*sources[graph.ends])
    by_chance = np.clip(((sizes / len(sources)) ** 2).sum(), 0.01, 0.99)
    alike = found * likeness.astype(float) ** 6
    share = (alike @ within + 4 * by_chance) / (alike.sum() + 4)
    across = np.tanh(logit(by_chance) - logit(share.clip(0.01, 0.99)))
    # The share of the variance in a column's lengths that lies between the sources, beyond what chance gives.
    shapes = np.log1p(lengths.T.astype(float))
    between = [np.bincount(sources, shape - shape.mean()) ** 2 @ (1 / sizes.clip(1)) for shape in shapes]
    explained = (between / (shapes.var(axis=1) + 1e-4) - 2 * (len(sizes) - 1)).clip(0) / len(sources)
    shaped = np.tanh(4 * np.sqrt(explained.max() / (1 - by_chance)))
    lists = np.clip(2 * max(shaped, across) - 0.3, 0, 1)
    return np.array([lists, lists * (len(sizes) == 2)], np.float32).round(4)


def by_sources(graph: Graph, rows: Ints, habits: Floats) -> Floats:
    """`BY_SOURCES` for some of the pairs. All are 0 in a table of one source."""
    same, terms = np.equal(*graph.sources[graph.ends[:, rows]]), np.append(np.float32(1), habits)
    return np.hstack([np.outer(same & graph.sources.any(), terms), np.outer(~same, terms)])


def repeats(graph: Graph, likeness: Floats, leads: Floats) -> float:
    """From 0 to 1: how often a record's best match in another source has a second suitor, nearly as good.

    `leads` is how far each pair is ahead of its best rival in the source, at its worse end and at its better.
    """
    rows = np.flatnonzero(graph.found.any(axis=0) & np.not_equal(*graph.sources[graph.ends]) & (leads[1] >= 0))
    lead = leads[0, rows].astype(float)
    weight = likeness[rows] ** 4 * np.exp(lead.clip(max=0) / _NEARLY_AS_GOOD)
    return float(weight @ (lead <= 0) / (weight.sum() + 1))


@dataclass(frozen=True)
class Partners:
    """Each record's best match in another source. Two rows of a list that have different ones are different things."""

    graph: Graph
    partner: Ints
    likeness: Floats

    @classmethod
    def of(cls, graph: Graph, likeness: Floats) -> Self:
        side, rows = np.nonzero(graph.found & np.not_equal(*graph.sources[graph.ends]))
        best = best_within(graph.ends[side, rows], likeness[rows].round(4), len(graph.sources))
        partners = np.append(graph.ends[1 - side, rows], np.int64(-1))
        return cls(graph, partners[best], np.append(likeness[rows], np.float64(0))[best])

    def inputs(self, rows: Ints, repeating: float) -> Floats:
        """`PARTNERS` for some of the pairs."""
        ends = self.graph.ends[:, rows]
        within, shared = np.equal(*self.graph.sources[ends]), np.equal(*self.partner[ends])
        weaker = within * np.minimum(*self.likeness[ends])
        return np.column_stack([within * repeating, ~within * repeating, weaker * shared, weaker * ~shared])
