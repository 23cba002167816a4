"""How a pair stands among the other candidates of its two records."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from labeling.maths.arrays import Bools, Floats, Ints, Pairs
from labeling.maths.groups import distinct_codes, stable_order
from learning.maths.records.vectors import row_sums

STANDING = ("ahead of the best rival", "rivals ahead", "above the mean", "above the next", "above all")
COMPANY = (
    "share of the smaller circle in common",
    "share of the larger circle in common",
    "matches in common",
    "matches of only the one",
    "matches of only the other",
)
_STEPS = 1 << 14
"""Scores are compared in this many steps, so that rounding never decides who is ahead."""
_NEGLIGIBLE = 0.05


@dataclass(frozen=True)
class Graph:
    """Candidate pairs. `found` says whether the left record's search found the right, and the reverse.

    Only such pairs are rivals, so a pair's features do not depend on which others were asked for.
    """

    pairs: Pairs
    found: Bools
    sources: Ints

    @cached_property
    def ends(self) -> Ints:
        return np.stack([self.pairs.left, self.pairs.right])

    @cached_property
    def ends_by_source(self) -> Ints:
        """A code for each end together with the source of the other end."""
        if not self.sources.any():
            return self.ends
        codes = self.ends.astype(np.int64) * (int(self.sources.max()) + 1) + self.sources[self.ends[::-1]]
        return distinct_codes(codes.ravel())[1].astype(np.int32).reshape(2, -1)

    def standing(self, scores: Floats, groups: Ints, count: int = len(STANDING)) -> Floats:
        """The first `count` of `STANDING` at the worse end, and then at the better. Scores lie from 0 to 1."""
        steps = (scores * (_STEPS - 1)).astype(np.int32)
        keys = (groups.astype(np.int64) * _STEPS + steps).ravel()
        order = stable_order(keys)
        keys, found = keys[order], self.found.ravel()[order]
        group, own = keys // _STEPS, (keys % _STEPS).astype(np.float32) / _STEPS
        rivals: Floats = np.append(own[found], np.float32(0))
        counts = np.bincount(group[found], minlength=group[-1] + 1)
        stop = np.cumsum(counts)[group]
        start = stop - counts[group]
        first = np.diff(keys, prepend=-1) != 0
        tie = np.cumsum(first) - 1
        equal: Ints = np.add.reduceat(found, np.flatnonzero(first), dtype=np.int32)
        below: Ints = (np.cumsum(equal) - equal)[tie]
        ahead = stop - below - equal[tie]

        def lead_over(place: Ints) -> Floats:
            return own - rivals[np.where((place >= start) & (place < stop), place, -1)]

        measures = (
            lambda: lead_over(stop - 1 - (found & (ahead == 0))),
            lambda: np.log1p(ahead),
            lambda: own - (np.bincount(group, own * found) / counts.clip(1))[group],
            lambda: lead_over(below - 1),
            lambda: lead_over(start),
        )
        result, both = np.empty((2, count, len(scores)), np.float32), np.empty((2, len(scores)), np.float32)
        for place, measure in enumerate(measures[:count]):
            both.ravel()[order] = measure()
            result[0, place], result[1, place] = np.minimum(*both), np.maximum(*both)
        return result.reshape(2 * count, -1).T

    def circles(self, chance: Floats) -> "Circles":
        links = np.where(self.found & (chance > _NEGLIGIBLE), chance, 0)
        kept, size = links > 0, len(self.sources)
        matrix = sparse.csr_matrix((links[kept], (self.ends[kept], self.ends[::-1][kept])), shape=(size, size))
        return Circles(self.pairs, links, matrix)


@dataclass(frozen=True)
class Circles:
    """The records that each record seems to match."""

    pairs: Pairs
    links: Floats
    matrix: sparse.csr_matrix

    @cached_property
    def sizes(self) -> Floats:
        return row_sums(self.matrix)

    def company(self, rows: Ints) -> Floats:
        """`COMPANY` for some of the pairs."""
        left, right = self.pairs.left[rows], self.pairs.right[rows]
        both = row_sums(self.matrix[left].minimum(self.matrix[right]))
        few, many = np.sort(self.sizes[np.stack([left, right])] - self.links[:, rows], axis=0).clip(0)
        counts = np.log1p([both, (few - both).clip(0), (many - both).clip(0)])
        return np.column_stack([both / (few + 0.5), both / (many + 0.5), *counts])
