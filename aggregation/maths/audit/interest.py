"""How much each pair of items deserves a place in an audit.

Any choice here leaves the figures unbiased, as each pair is weighted by its chance of being drawn. A good choice makes
the intervals narrow. Half of it goes by the model's own doubt, and half stands by in case the model is sure and wrong.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from labeling.maths.arrays import Floats, Ints, Pairs
from labeling.maths.groups import ranges

LINKS_PER_ITEM = 6
"""About how many candidate pairs each item of the smaller part has into the larger, when an entity is cut in two."""


@dataclass(frozen=True)
class Interest:
    """The interest of all pairs within entities adds up to one. Missed matches are harder to find, and get four."""

    labels: Ints
    confidence: Floats
    """The chance that each item is in the right entity."""
    neighbours: Pairs
    chance: Floats
    """That each pair of neighbours is the same."""

    @cached_property
    def sizes(self) -> Ints:
        return np.bincount(self.labels)

    @property
    def pairs_together(self) -> int:
        return int(self.sizes @ (self.sizes - 1)) // 2

    @cached_property
    def inside(self) -> Floats:
        """Each item's interest for its pairs with the rest of its entity."""
        mates = self.sizes[self.labels] - 1
        return (_shares(mates.astype(float)) + _shares(mates * np.sqrt((1 - self.confidence).clip(1e-4)))) / 2

    @cached_property
    def outside(self) -> Floats:
        """Each item's interest for its pairs with the items of neighbouring entities."""
        return 4 * _shares(self._direct.sum(axis=1) + (self._spread @ self.sizes)[self.labels])

    def mates(self, item: int) -> tuple[Ints, Floats]:
        """The rest of the item's entity, and the share of its interest that each has."""
        mates = self._members(self.labels[[item]])
        mates = mates[mates != item]
        return mates, _shares(self.inside[mates] + self.inside[item])

    def outsiders(self, item: int) -> tuple[Ints, Floats]:
        """Every item of each entity that neighbours the item's own, and the share of its interest that each has."""
        near = self._spread[[self.labels[item]]]
        others = self._members(near.indices)
        direct = self._direct[[item]][:, others].toarray()[0]
        return others, _shares(direct + np.repeat(near.data, self.sizes[near.indices]))

    @cached_property
    def _direct(self) -> sparse.csr_array:
        apart = self.labels[self.neighbours.left] != self.labels[self.neighbours.right]
        pairs, chance = self.neighbours[apart], self.chance[apart].astype(float)
        # By rank, each tenfold stretch of the list gets the same share, wherever the matches really end.
        rank = np.argsort(np.argsort(-chance, kind="stable"))
        by_rank = _shares(1 / (rank + 10 + self.pairs_together / 10))
        value = by_rank + _shares(np.sqrt(chance.clip(1e-12, 0.5) * by_rank))
        half = sparse.csr_array((value, (pairs.left, pairs.right)), shape=(len(self.labels),) * 2)
        return sparse.csr_array(half + half.T)

    @cached_property
    def _spread(self) -> sparse.csr_array:
        """For two neighbouring entities, what each pair between them inherits from the pairs that are neighbours."""
        direct, shape = self._direct.tocoo(), (len(self.sizes),) * 2
        ends = self.labels[direct.row], self.labels[direct.col]
        total, count = (
            sparse.csr_array((data, ends), shape=shape).tocoo() for data in (direct.data, direct.data * 0 + 1)
        )
        one, other = self.sizes[total.row], self.sizes[total.col]
        expected = np.minimum(one * other, np.maximum(count.data, LINKS_PER_ITEM * np.minimum(one, other)))
        return sparse.csr_array((total.data / expected, (total.row, total.col)), shape=shape)

    @cached_property
    def _by_entity(self) -> tuple[Ints, Ints]:
        return np.argsort(self.labels, kind="stable"), np.cumsum(self.sizes) - self.sizes

    def _members(self, entities: Ints) -> Ints:
        order, starts = self._by_entity
        return order[ranges(starts[entities], self.sizes[entities])]


def _shares(values: Floats) -> Floats:
    return values / (values.sum() or 1)
