"""The decisions behind a clustering that may be wrong, each as a question about two items."""

from collections.abc import Iterator
from dataclasses import dataclass, fields
from typing import Self

import numpy as np
from scipy.special import expit

from aggregation.maths.entities.constraints import Constraints
from aggregation.maths.entities.links import Links
from aggregation.maths.entities.partition import Partition
from aggregation.maths.entities.search import merges
from labeling.maths.arrays import Bools, Floats, Ints
from labeling.maths.groups import best_within


@dataclass(frozen=True)
class Doubts:
    """Each is about two sets of items, for which the items `one` and `other` stand."""

    one: Ints
    other: Ints
    together: Bools
    """Whether the two sets are now in one entity."""
    wrong: Floats
    """The chance that this is wrong."""
    size_one: Ints
    size_other: Ints
    asked: Floats
    """How many independent judgements the two sets have had."""

    def __len__(self) -> int:
        return len(self.one)

    def __getitem__(self, keep: Bools | Ints) -> Self:
        return type(self)(*(getattr(self, field.name)[keep] for field in fields(self)))

    @property
    def wrong_pairs(self) -> Floats:
        """The number of pairs that each is expected to have got wrong."""
        return self.wrong * self.size_one * self.size_other

    def expected_errors(self, labels: Ints) -> float:
        """How many pairs the clustering is expected to have wrongly together or apart."""
        return sum(self.expected_pairs(labels)[1:])

    def expected_pairs(self, labels: Ints) -> tuple[float, float, float]:
        """The pairs that are together, those of them expected to be false, and those expected to be missed."""
        sizes, inside = np.bincount(labels), self[self.together]
        entity, single = labels[inside.one], inside.size_one == 1
        # The ways to split an entity overlap, so only the worst one counts, beside its single items.
        false = np.zeros(len(sizes))
        np.maximum.at(false, entity[~single], inside.wrong_pairs[~single])
        false += np.bincount(entity[single], inside.wrong_pairs[single], len(sizes))
        pairs = sizes * (sizes - 1) / 2
        missed = self.wrong_pairs[~self.together].sum()
        return float(pairs.sum()), float(np.minimum(false, pairs / 2).sum()), float(missed)


def find_doubts(partition: Partition, seed: int = 0) -> Doubts:
    """Doubts about merging two entities, moving an item, and splitting an entity. `seed` picks who stands for each."""
    fitness = partition.item_confidence + 0.1 * np.random.default_rng(seed).random(len(partition.labels))
    leader = best_within(partition.labels, fitness, len(partition.sizes))
    parts = [_merges(partition, leader), _moves(partition, leader, fitness), *_splits(partition, fitness)]
    return Doubts(*(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(Doubts)))


def _merges(partition: Partition, leader: Ints) -> Doubts:
    links, strength = partition.rivals
    sizes = partition.sizes
    apart = np.zeros(len(links), bool)
    return Doubts(
        leader[links.one],
        leader[links.other],
        apart,
        expit(strength),
        sizes[links.one],
        sizes[links.other],
        links.asked,
    )


def _moves(partition: Partition, leader: Ints, fitness: Floats) -> Doubts:
    labels, sizes = partition.labels, partition.sizes
    links, strength = partition.options
    own, chance = partition.is_own(links), partition.chances(strength)
    is_leader = leader[labels] == np.arange(len(labels))
    deputy = best_within(labels, np.where(is_leader, -1.0, fitness), len(sizes))
    other = np.where(own & is_leader[links.one], deputy[links.other], leader[links.other])
    wrong = np.where(own, 1 - chance, chance)
    doubts = Doubts(links.one, other, own, wrong, np.ones_like(other), sizes[links.other] - own, links.asked)
    # A lone item's doubts are among the merges, and the two items of a pair share one doubt.
    size = sizes[labels[links.one]]
    return doubts[(size > 1) & ~(own & (size == 2) & is_leader[links.one])]


def _splits(partition: Partition, fitness: Floats) -> Iterator[Doubts]:
    """Build each entity again from its strongest links, and hold each part on the way against the rest."""
    labels, sizes, n_items = partition.labels, partition.sizes, len(partition.labels)
    inner = partition.links
    inner = inner[(labels[inner.one] == labels[inner.other]) & (sizes[labels[inner.one]] > 3)]
    start = partition.constraints.joined(n_items)
    before = np.ones(n_items, int)
    for parts in merges(start, inner, partition.weights, Constraints(), floor=-np.inf):
        size = np.bincount(parts)[parts]
        new = (size > before) & (2 * size <= sizes[labels])
        before = size
        inner = inner[parts[inner.one] != parts[inner.other]]
        cut = _cuts(inner, parts, new)
        members = np.flatnonzero(np.bincount(labels, new)[labels] > 0)
        lead = members[best_within(parts[members], fitness[members], n_items)] if len(members) else members
        one = lead[cut.one]
        leads = np.unique(lead[parts[members]])
        # The rest is stood for by its largest part, which a part of at most half the entity rarely is.
        first = leads[best_within(labels[leads], size[leads] + fitness[leads] / 2, len(sizes))[labels[one]]]
        rest = leads[~np.isin(leads, first)]
        second = rest[best_within(labels[rest], fitness[rest], len(sizes))[labels[one]]]
        size_rest = sizes[labels[one]] - size[one]
        wrong = expit(-cut.strength(size[one], size_rest, partition.weights))
        together = np.ones(len(one), bool)
        yield Doubts(one, np.where(first == one, second, first), together, wrong, size[one], size_rest, cut.asked)


def _cuts(inner: Links, parts: Ints, wanted: Bools) -> Links:
    """For each part (`one`) made of wanted items, the sum of the links that leave it."""
    forth, back = np.flatnonzero(wanted[inner.one]), np.flatnonzero(wanted[inner.other])
    part = parts[np.append(inner.one[forth], inner.other[back])]
    return inner.summed(part, np.zeros_like(part), np.append(forth, back))
