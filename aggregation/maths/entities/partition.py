"""A clustering together with the links that it rests on, and how sure each part of it is."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import expit

from aggregation.maths.choices import choice_shares
from aggregation.maths.entities.constraints import Constraints
from aggregation.maths.entities.links import Links, LinkWeights
from labeling.maths.arrays import Bools, Floats, Ints, Pairs, pair_keys

TELLING_JUDGEMENTS = 10.0
"""More judgements than this make an item no surer: one that misleads does so in all its pairs."""
NEGLIGIBLE = -9.0
"""Log odds under which a link between two clusters changes no item's confidence."""


@dataclass(frozen=True)
class Partition:
    labels: Ints
    links: Links
    weights: LinkWeights
    constraints: Constraints

    @cached_property
    def sizes(self) -> Ints:
        return np.bincount(self.labels)

    @cached_property
    def rivals(self) -> tuple[Links, Floats]:
        """The links between clusters that may be merged, and the log odds that they should be."""
        links = self.links.between(self.labels)
        strength = links.strength(self.sizes[links.one], self.sizes[links.other], self.weights)
        rows = np.flatnonzero(strength > NEGLIGIBLE)
        rows = rows[~self.constraints.forbid_merge(self.labels, links.one[rows], links.other[rows])]
        return links[rows], strength[rows]

    @cached_property
    def _strengths(self) -> tuple[Links, Floats]:
        """Each item's links to the clusters that it may belong to, and their log odds."""
        links = self.links.to_clusters(self.labels, np.ones(len(self.labels), bool))
        strength = links.strength(1, self.sizes[links.other] - self.is_own(links), self.weights)
        rows = np.flatnonzero(strength > NEGLIGIBLE)
        rows = rows[~self.constraints.forbid_move(self.labels, links.one[rows], links.other[rows])]
        return links[rows], strength[rows]

    @cached_property
    def options(self) -> tuple[Links, Floats]:
        """The same links with the chance of each, as far as more votes could change it."""
        links, strength = self._strengths
        return links, self._chances(strength)

    @cached_property
    def _tempered(self) -> Floats:
        """The chances that are reported. They allow for items that mislead the whole crowd."""
        links, strength = self._strengths
        asked = np.full(len(self.labels), TELLING_JUDGEMENTS, links.asked.dtype)
        np.maximum.at(asked, links.one, links.asked)
        return self._chances(np.where(strength > 0, strength * TELLING_JUDGEMENTS / asked[links.one], strength))

    def _chances(self, strength: Floats) -> Floats:
        item = self._strengths[0].one
        return np.where(self.constraints.pinned(len(self.labels))[item], 1.0, choice_shares(strength, item)[0])

    @cached_property
    def item_confidence(self) -> Floats:
        links, chance = self._strengths[0], self._tempered
        own, n_items = self.is_own(links), len(self.labels)
        staying = np.bincount(links.one[own], chance[own], n_items)
        alone = 1 - np.bincount(links.one, chance, n_items)
        confidence = np.where(self.sizes[self.labels] > 1, staying, alone).clip(0, 1)
        return np.where(self.constraints.pinned(n_items), 1.0, confidence)

    def is_own(self, options: Links) -> Bools:
        return self.labels[options.one] == options.other

    def probability(self, pairs: Pairs) -> Floats:
        """The chance that each pair is the same: over a half exactly where it lies in one cluster."""
        left, right = self.labels[pairs.left], self.labels[pairs.right]
        options, chance, (rivals, strength) = self._strengths[0], self._tempered, self.rivals
        keys = (options.one.astype(np.int64) << 32) | options.other
        forth = _looked_up(keys, chance, (pairs.left.astype(np.int64) << 32) | right)
        back = _looked_up(keys, chance, (pairs.right.astype(np.int64) << 32) | left)
        merged = _looked_up(pair_keys(rivals.one, rivals.other), expit(strength), pair_keys(left, right))
        together = np.minimum(self.item_confidence[pairs.left], self.item_confidence[pairs.right])
        apart = np.maximum(np.maximum(forth, back), merged)
        probability = np.where(left == right, together.clip(min=0.501), apart.clip(max=0.499))
        return probability.round(6)


def _looked_up(keys: Ints, values: Floats, wanted: Ints) -> Floats:
    """The value of each wanted key among the sorted ones, or 0."""
    if not len(keys):
        return np.zeros(len(wanted))
    at = np.searchsorted(keys, wanted).clip(max=len(keys) - 1)
    return np.where(keys[at] == wanted, values[at], 0.0)
