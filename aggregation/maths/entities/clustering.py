"""Entities from scored pairs. A link is weighed against all others, so one wrong link fuses nothing."""

from dataclasses import dataclass

import numpy as np

from aggregation.maths.entities.constraints import Constraints
from aggregation.maths.entities.links import Links, LinkWeights
from aggregation.maths.entities.partition import Partition
from aggregation.maths.entities.search import search
from labeling.maths.arrays import Floats, Ints


@dataclass(frozen=True)
class Entities:
    """One entry for each item."""

    labels: Ints
    """The item's entity, numbered from 0 in the order of each entity's first item."""
    confidence: Floats
    """The chance that the item is in the right entity."""
    notes: tuple[str, ...] = ()

    @classmethod
    def of(cls, partition: Partition) -> "Entities":
        notes = []
        if len(partition.labels) < 2:
            notes.append("There are fewer than two items, so there is nothing to compare.")
        elif not len(partition.links) and partition.sizes.max() == 1:
            notes.append("No pair of items looked alike or was voted on, so each item is its own entity.")
        elif partition.sizes.max() == 1:
            notes.append("No two items were found to be the same, so each item is its own entity.")
        return cls(partition.labels, partition.item_confidence, tuple(notes))

    @property
    def count(self) -> int:
        return int(self.labels.max(initial=-1)) + 1

    @property
    def entity_confidence(self) -> Floats:
        """For each entity, the mean confidence of its items."""
        return np.bincount(self.labels, self.confidence) / np.bincount(self.labels)


def partition_of(
    n_items: int, links: Links, weights: LinkWeights, constraints: Constraints, lean: float = 0.0
) -> Partition:
    """`lean` moves the place to cut, in log odds, and leaves the probabilities as they are."""
    labels = search(n_items, links, weights._replace(level=weights.level + lean), constraints)
    return Partition(labels, links, weights, constraints, lean)
