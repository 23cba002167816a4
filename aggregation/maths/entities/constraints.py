"""What the requester knows for certain. No vote and no model overrules it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
from scipy import sparse

from labeling.errors import ConflictError
from labeling.maths.arrays import Bools, Ints, Pairs
from labeling.maths.groups import components
from labeling.maths.items import Items


@dataclass(frozen=True)
class Constraints:
    """Decisions on pairs, and sources with no duplicates. A "same" decision outranks a source."""

    same: Pairs = field(default_factory=Pairs.of)
    different: Pairs = field(default_factory=Pairs.of)
    sources: Ints | None = None
    """Each item's source as a code, or -1 where the source may hold duplicates."""

    def __post_init__(self) -> None:
        if len(self.same) and len(self.different):
            joined = self.joined(max(self.same.right.max(), self.different.right.max()) + 1)
            if (joined[self.different.left] == joined[self.different.right]).any():
                raise ConflictError(
                    'Two items are marked "different", but other decisions make them the same. Undo one of them.'
                )

    def with_duplicate_free(self, items: Items, sources: Sequence[str]) -> Self:
        free = items.sources.is_in(list(sources)).to_numpy()
        return replace(self, sources=np.where(free, items.source_codes, -1)) if free.any() else self

    def within_blocks(self, blocks: Ints, *linked: Pairs) -> Self:
        """With those of the linked pairs that cross blocks ruled out, unless the requester joined them."""
        joined, different = self.joined(len(blocks)), self.different
        for pairs in linked:
            across = pairs[blocks[pairs.left] != blocks[pairs.right]]
            different |= across[joined[across.left] != joined[across.right]]
        return replace(self, different=different)

    def joined(self, n_items: int) -> Ints:
        """The clusters that the "same" decisions make by themselves."""
        return components(n_items, self.same.left, self.same.right)

    def pinned(self, n_items: int) -> Bools:
        """The items that a "same" decision ties to another."""
        return np.isin(np.arange(n_items), np.append(self.same.left, self.same.right))

    def restricted(self, n_items: int) -> Bools:
        """The items that must stay away from some other."""
        named = np.isin(np.arange(n_items), np.append(self.different.left, self.different.right))
        return named if self.sources is None else named | (self.sources >= 0)

    def forbid_merge(self, labels: Ints, one: Ints, other: Ints) -> Bools:
        """Which of these pairs of clusters may not be merged."""
        apart = Pairs.of(labels[self.different.left], labels[self.different.right])
        forbidden = apart.find(one, other) >= 0
        if self.sources is not None and len(one):
            held = self._sources_held(labels, self.sources)
            forbidden |= held[one].multiply(held[other]).sum(axis=1) > 0
        return forbidden

    def forbid_move(self, labels: Ints, item: Ints, cluster: Ints) -> Bools:
        """Which of these items may not move to that cluster."""
        n_items = len(labels)
        ends = np.append(self.different.left, self.different.right)
        others = np.append(self.different.right, self.different.left)
        forbidden = Pairs.of(ends, n_items + labels[others]).find(item, n_items + cluster) >= 0
        if self.sources is not None and len(item):
            source = self.sources[item]
            forbidden |= (source >= 0) & (self._sources_held(labels, self.sources)[cluster, source.clip(0)] > 0)
        return (forbidden | self.pinned(n_items)[item]) & (labels[item] != cluster)

    @staticmethod
    def _sources_held(labels: Ints, sources: Ints) -> sparse.csr_array:
        free = sources >= 0
        shape = (len(labels), sources.max(initial=0) + 1)
        return sparse.csr_array((np.ones(free.sum()), (labels[free], sources[free])), shape=shape)
