"""A clustering together with the links that it rests on, and how sure each part of it is."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.special import expit

from aggregation.maths.choices import choice_shares
from aggregation.maths.entities.constraints import Constraints
from aggregation.maths.entities.links import Links, LinkWeights
from labeling.maths.arrays import Bools, Floats, Ints, Pairs, pair_keys

NEGLIGIBLE = -9.0
"""Log odds under which a link changes no confidence."""
LARGE_GRAPH, NEGLIGIBLE_IF_LARGE = 10_000, -5.5
"""Past this many links, two clusters with no pair above these log odds are not weighed against each other."""
TELLING_JUDGEMENTS = 10.0
"""More judgements than this make an item no surer: one that misleads does so in all its pairs."""


@dataclass(frozen=True)
class Partition:
    labels: Ints
    links: Links
    weights: LinkWeights
    constraints: Constraints
    lean: float = 0.0
    """How far below even odds the labels were cut."""

    def among(self, wanted: Bools) -> "Partition":
        """Of these items alone. A cluster that has none of them is left empty."""
        links, constraints = self.links.among(wanted), self.constraints.among(wanted)
        return replace(self, labels=self.labels[wanted], links=links, constraints=constraints)

    @cached_property
    def sizes(self) -> Ints:
        return np.bincount(self.labels)

    @cached_property
    def rivals(self) -> tuple[Links, Floats]:
        """The links between clusters that may be merged, and the log odds that they should be."""
        links = self._live_links.between(self.labels)
        strength = links.strength(self.sizes[links.one], self.sizes[links.other], self.weights)
        rows = np.flatnonzero(strength > NEGLIGIBLE)
        rows = rows[~self.constraints.forbid_merge(self.labels, links.one[rows], links.other[rows])]
        return links[rows], strength[rows]

    @cached_property
    def options(self) -> tuple[Links, Floats]:
        """Each item's links to the clusters that it may belong to, its own among them, and their log odds."""
        links = self._live_links.to_clusters(self.labels, np.ones(len(self.labels), bool))
        strength = links.strength(1, self.sizes[links.other] - self.is_own(links), self.weights)
        rows = np.flatnonzero(strength > NEGLIGIBLE)
        rows = rows[~self.constraints.forbid_move(self.labels, links.one[rows], links.other[rows])]
        return links[rows], strength[rows]

    def is_own(self, options: Links) -> Bools:
        return self.labels[options.one] == options.other

    def chances(self, strength: Floats) -> Floats:
        """The chance of each of `options`, given these log odds. An item takes one of them, or stays alone."""
        item = self.options[0].one
        return np.where(self.constraints.pinned(len(self.labels))[item], 1.0, choice_shares(strength, item)[0])

    @cached_property
    def item_confidence(self) -> Floats:
        links, chance = self.options[0], self._tempered_chances
        own, n_items = self.is_own(links), len(self.labels)
        staying = np.bincount(links.one[own], chance[own], n_items)
        alone = 1 - np.bincount(links.one, chance, n_items)
        confidence = np.where(self.sizes[self.labels] > 1, staying, alone).clip(0, 1)
        return np.where(self.constraints.pinned(n_items), 1.0, confidence).round(6)

    def probability(self, pairs: Pairs) -> Floats:
        """The chance that each pair is the same: over a half exactly where it lies in one cluster."""
        one, other = self.labels[pairs.left], self.labels[pairs.right]
        together = np.minimum(self.item_confidence[pairs.left], self.item_confidence[pairs.right])
        probability = np.where(one == other, together.clip(min=0.501), 0.0)
        rows = np.flatnonzero((one != other) & self._is_live(one, other))
        pairs, one, other = pairs[rows], one[rows], other[rows]
        (rivals, strength), options = self.rivals, self.options[0]
        chance = _looked_up(rivals, expit(strength), np.minimum(one, other), np.maximum(one, other))
        for item, cluster in ((pairs.left, other), (pairs.right, one)):
            chance = np.maximum(chance, _looked_up(options, self._tempered_chances, item, cluster))
        probability[rows] = chance.clip(max=0.499)
        return probability.round(6)

    @cached_property
    def _tempered_chances(self) -> Floats:
        links, strength = self.options
        asked = np.full(len(self.labels), TELLING_JUDGEMENTS, links.asked.dtype)
        np.maximum.at(asked, links.one, links.asked)
        return self.chances(np.where(strength > 0, strength * TELLING_JUDGEMENTS / asked[links.one], strength))

    @cached_property
    def _live_links(self) -> Links:
        return self.links[self._is_live(self.labels[self.links.one], self.labels[self.links.other])]

    def _is_live(self, one: Ints, other: Ints) -> Bools:
        """Whether these two clusters are worth weighing. A table of hashes is fast, and errs only towards yes."""
        if len(self.links) < LARGE_GRAPH:
            return np.ones(len(one), bool)
        return (one == other) | self._live_table[pair_keys(one, other) % len(self._live_table)]

    @cached_property
    def _live_table(self) -> Bools:
        strength = self.links.strength(1, 1, self.weights)
        live = strength > NEGLIGIBLE_IF_LARGE
        # The nearest of the rest stay too, or nothing would be left to check a model that is sure and wrong.
        live[np.argpartition(np.where(live, np.inf, -strength), LARGE_GRAPH // 10)[: LARGE_GRAPH // 10]] = True
        table = np.zeros(8 * len(self.links) + 1, bool)
        table[pair_keys(self.labels[self.links.one[live]], self.labels[self.links.other[live]]) % len(table)] = True
        return table


def _looked_up(links: Links, values: Floats, one: Ints, other: Ints) -> Floats:
    """The value of each wanted link among these sorted ones, or 0."""
    keys, wanted = (links.one.astype(np.int64) << 32) | links.other, (one.astype(np.int64) << 32) | other
    # Searching in order keeps to the processor's cache, which more than pays for the sort.
    order = np.argsort(wanted)
    at = np.empty_like(order)
    at[order] = np.searchsorted(keys, wanted[order])
    return np.where(np.append(keys, -1)[at] == wanted, np.append(values, np.float64(0))[at], 0.0)
