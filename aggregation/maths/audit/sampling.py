"""Drawing an audit: items by unequal chances, each with some of its entity and some of its nearest outsiders.

Items are taken by priority sampling (Duffield, Lund and Thorup 2007), whose chances stay known when the drawing stops
because the HITs are full.
"""

from dataclasses import dataclass
from math import ceil
from typing import TYPE_CHECKING

import numpy as np

from labeling.maths.arrays import Bools, Floats, Ints

if TYPE_CHECKING:
    # The web server reads samples, and SciPy would slow its start.
    from aggregation.maths.audit.interest import Interest

PLACES_PER_ITEM = 3
"""A drawn item, one of its entity and one outsider."""


@dataclass(frozen=True)
class Sample:
    """One entry for each pair that is measured. The other pairs that a HIT happens to show have no known chance."""

    hit: Ints
    item: Ints
    other: Ints
    together: Bools
    """Whether the clustering has the two in one entity."""
    chance: Floats
    """That `item` was drawn, and `other` was shown with it."""
    pairs_together: int
    """In the whole clustering."""
    unfindable: float = 0.0
    """The matches that are thought to lie where no neighbour leads, so that no sample can show them."""

    @property
    def hits(self) -> list[Ints]:
        return [np.union1d(self.item[self.hit == hit], self.other[self.hit == hit]) for hit in np.unique(self.hit)]


def draw_sample(interest: "Interest", blocks: Ints, *, hits: int, hit_size: int, seed: int) -> Sample:
    """At most `hits` HITs, each within one block. There are fewer only if the items run out."""
    random, places = np.random.default_rng(seed), max(hit_size, PLACES_PER_ITEM)
    weight = interest.inside + interest.outside
    groups, chance = _draw_items(weight, blocks, hits, places // PLACES_PER_ITEM, random)
    rows = []
    for hit, group in enumerate(groups):
        for place, item in enumerate(group):
            # The places that do not divide evenly go to the items that were drawn first.
            partners = len(range(place, places, len(group))) - 1
            for others, chances, together in _draw_partners(interest, item, partners, random):
                rows += [
                    (hit, item, other, together, chance[item] * each)
                    for other, each in zip(others, chances, strict=True)
                ]
    hit, item, other, together, chances = np.array(rows, float).reshape(-1, 5).T
    hit, item, other = (column.astype(int) for column in (hit, item, other))
    return Sample(hit, item, other, together.astype(bool), chances, interest.pairs_together)


def _draw_items(
    weight: Floats, blocks: Ints, hits: int, most_per_hit: int, random: np.random.Generator
) -> tuple[list[list[int]], Floats]:
    """The items of each HIT, and every item's chance of being among them."""
    eligible = np.flatnonzero(weight > 0)
    per_hit = min(most_per_hit, ceil(len(eligible) / hits))
    turn = random.random(len(weight)) / weight.clip(1e-300)
    groups: list[list[int]] = []
    filling: dict[int, list[int]] = {}
    for item in eligible[np.argsort(turn[eligible])].tolist():
        block = int(blocks[item])
        if block not in filling or len(filling[block]) == per_hit:
            if len(groups) == hits:
                return groups, (weight * turn[item]).clip(max=1)
            filling[block] = []
            groups.append(filling[block])
        filling[block].append(item)
    return groups, np.ones(len(weight))


def _draw_partners(
    interest: "Interest", item: int, count: int, random: np.random.Generator
) -> list[tuple[Ints, Floats, bool]]:
    mates, outsiders = interest.mates(item), interest.outsiders(item)
    inside, outside = interest.inside[item], interest.outside[item]
    # Each side has a place if it has anyone, and one side takes the places that the other cannot fill.
    wanted = min(max(round(count * inside / (inside + outside)), 1), count - 1)
    from_inside = min(max(wanted, count - len(outsiders[0])), len(mates[0]))
    return [
        (*_draw_fixed(*mates, from_inside, random), True),
        (*_draw_fixed(*outsiders, count - from_inside, random), False),
    ]


def _draw_fixed(items: Ints, shares: Floats, count: int, random: np.random.Generator) -> tuple[Ints, Floats]:
    """Exactly `count` of the items, or all, with chances as nearly in proportion to the shares as can be."""
    if count >= len(items):
        return items, np.ones(len(items))
    order = np.argsort(-shares, kind="stable")
    items, shares = items[order], shares[order]
    rest = np.cumsum(shares[::-1])[::-1]
    certain = int(np.argmax((count - np.arange(len(items))) * shares < rest))
    chances = np.where(np.arange(len(items)) < certain, 1, (count - certain) * shares / rest[certain])
    drawn = np.searchsorted(np.cumsum(chances), random.random() + np.arange(count)).clip(max=len(items) - 1)
    return items[drawn], chances[drawn]
