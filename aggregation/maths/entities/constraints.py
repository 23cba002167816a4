"""What the requester knows for certain. No vote and no model overrules it."""

from collections.abc import Iterator, Sequence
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
    """Pairs that are settled, sources with no duplicates, and values that keep apart. "Same" outranks the last two."""

    same: Pairs = field(default_factory=Pairs.of)
    different: Pairs = field(default_factory=Pairs.of)
    sources: Ints | None = None
    """Each item's source as a code, or -1 where the source may hold duplicates."""
    apart: Ints | None = None
    """Rules by items. Two items with different codes in any rule are never the same, but 0 goes with all."""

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

    def among(self, wanted: Bools) -> Self:
        """For these items alone, numbered in their order."""
        codes = np.cumsum(wanted, dtype=np.int32) - 1
        kept = (pairs[wanted[pairs.left] & wanted[pairs.right]] for pairs in (self.same, self.different))
        same, different = (Pairs(codes[pairs.left], codes[pairs.right]) for pairs in kept)
        sources, apart = (None if each is None else each[..., wanted] for each in (self.sources, self.apart))
        return replace(self, same=same, different=different, sources=sources, apart=apart)

    def joined(self, n_items: int) -> Ints:
        """The clusters that the "same" decisions make by themselves."""
        return components(n_items, self.same.left, self.same.right)

    def pinned(self, n_items: int) -> Bools:
        """The items that a "same" decision ties to another."""
        return _named_in(self.same, n_items)

    def restricted(self, n_items: int) -> Bools:
        """The items that must stay away from some other."""
        named = _named_in(self.different, n_items)
        named |= False if self.apart is None else self.apart.any(axis=0)
        return named if self.sources is None else named | (self.sources >= 0)

    def forbid_merge(self, labels: Ints, one: Ints, other: Ints) -> Bools:
        """Which of these pairs of clusters may not be merged."""
        apart = Pairs.of(labels[self.different.left], labels[self.different.right])
        forbidden = apart.find(one, other) >= 0
        if self.sources is not None and len(one):
            held = self._sources_held(labels, self.sources)
            forbidden |= held[one].multiply(held[other]).sum(axis=1) > 0
        for low, high in self.values_held(labels):
            # A cluster holds two values only where a decision has joined them, and may then take in either.
            fit = [
                (low[a] == high[a]) & ((low[a] == low[b]) | (low[a] == high[b]))
                for a, b in ((one, other), (other, one))
            ]
            forbidden |= (high[one] > 0) & (high[other] > 0) & ~fit[0] & ~fit[1]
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
        for codes, (low, high) in zip(() if self.apart is None else self.apart, self.values_held(labels), strict=True):
            own = codes[item]
            forbidden |= (own > 0) & (high[cluster] > 0) & (own != low[cluster]) & (own != high[cluster])
        return (forbidden | self.pinned(n_items)[item]) & (labels[item] != cluster)

    def values_held(self, labels: Ints) -> Iterator[tuple[Ints, Ints]]:
        """For each rule, the lowest and the highest code in each cluster. The highest is 0 where there is none."""
        for codes in () if self.apart is None else self.apart:
            low, high = np.full(len(labels), np.iinfo(codes.dtype).max, codes.dtype), np.zeros_like(codes)
            np.minimum.at(low, labels[codes > 0], codes[codes > 0])
            np.maximum.at(high, labels, codes)
            yield low, high

    def settled(self, pairs: Pairs, n_items: int) -> tuple[Bools, Bools]:
        """The pairs that must be the same, and those that cannot be, through any chain."""
        joined = self.joined(n_items)
        one, other = joined[pairs.left], joined[pairs.right]
        return one == other, (one != other) & replace(self, sources=None).forbid_merge(joined, one, other)

    @staticmethod
    def _sources_held(labels: Ints, sources: Ints) -> sparse.csr_array:
        free = sources >= 0
        shape = (len(labels), sources.max(initial=0) + 1)
        return sparse.csr_array((np.ones(free.sum()), (labels[free], sources[free])), shape=shape)


def _named_in(pairs: Pairs, n_items: int) -> Bools:
    named = np.zeros(n_items, bool)
    named[pairs.left] = named[pairs.right] = True
    return named
