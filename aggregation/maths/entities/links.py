"""The graph of scored pairs, and how strongly it links one set of items to another."""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from labeling.maths.arrays import Bools, Floats, Ints
from labeling.maths.groups import distinct_codes

PRIOR_LIMITS = (-8.0, 5.0)
"""However sure the content is, it counts for no more than this."""
USUAL_GROWTH = 1.0
"""Pairs that agree on average say more than one such pair does."""
LARGE_CLUSTER = 10
"""A cluster with this many items beside its first is halfway from a lone item to a large cluster."""
NEIGHBOURS = 8
"""About how many candidates an item has, so the most scored pairs that a true link can show for it."""


class LinkWeights(NamedTuple):
    """What each of `Links.features` adds to a link's log odds."""

    level: float
    seen_prior: float
    """The mean prior of the scored pairs, times the share of pairs that are scored."""
    unseen: float
    """The share of pairs that are not."""
    unseen_prior: float
    unscored: float
    """No pair at all is scored."""
    log_size: float
    grown: float
    """0 between two lone items, and nearer 1 the more pairs there are."""
    grown_prior: float
    picked: float
    """The log of the pairs for each scored one. Those scored are the most alike, so of many pairs they say less."""
    groups: float = 0.0
    """0 where either side is a lone item, and nearer 1 the larger the smaller side is."""
    groups_seen_prior: float = 0.0
    groups_unseen: float = 0.0
    tilt: float = 0.0
    """Not a feature's weight, but how far the content's odds favour a match, since F1 is best with the cut there."""
    luck: float = 0.0
    """Nor is this. It is how much of the votes' noise is forgiven between two large clusters.

    A large entity can be cut in so many ways that chance alone lines votes up against one of the cuts.
    """
    onset: float = np.inf
    """Nor this. Links that rest on votes alone use it."""


DEFAULT_WEIGHTS = LinkWeights(0, 1, -4, 0.3, -3, 0, 0, 0, -0.3)
VOTES_ALONE_WEIGHTS = LinkWeights(0, 1, 0, 1, 0, 0, 0, 0, 0)
"""With no content, a pair that nobody was asked about says nothing until the votes show that it does."""


@dataclass(frozen=True)
class Links:
    """Sums over the pairs between `one` and `other`, each of which is an item or a cluster."""

    one: Ints
    other: Ints
    scored: Floats
    """How many of the pairs have a prior."""
    prior: Floats
    """The sum of those priors, as log odds."""
    votes: Floats
    """The sum of the votes' log-likelihood ratios."""
    asked: Floats
    """How many independent judgements those votes amount to."""

    def __len__(self) -> int:
        return len(self.one)

    def __getitem__(self, keep: Bools | Ints | slice) -> Self:
        if isinstance(keep, np.ndarray) and keep.dtype == bool:
            if keep.all():
                return self
            keep = np.flatnonzero(keep)
        return type(self)(self.one[keep], self.other[keep], *(column[keep] for column in self._sums))

    def among(self, wanted: Bools) -> Self:
        """The links among these nodes alone, which are numbered in their order."""
        codes, links = np.cumsum(wanted, dtype=np.int32) - 1, self[wanted[self.one] & wanted[self.other]]
        return replace(links, one=codes[links.one], other=codes[links.other])

    def between(self, labels: Ints) -> Self:
        """The links between the clusters that `labels` makes of these nodes, with `one < other`."""
        one, other = labels[self.one], labels[self.other]
        rows = np.flatnonzero(one != other)
        one, other = one[rows], other[rows]
        return self.summed(np.minimum(one, other), np.maximum(one, other), rows)

    def to_clusters(self, labels: Ints, wanted: Bools) -> Self:
        """The links from each wanted item (`one`) to every cluster that it touches (`other`), its own too."""
        forth, back = np.flatnonzero(wanted[self.one]), np.flatnonzero(wanted[self.other])
        item = np.append(self.one[forth], self.other[back])
        cluster = labels[np.append(self.other[forth], self.one[back])]
        return self.summed(item, cluster, np.append(forth, back))

    def summed(self, one: Ints, other: Ints, rows: Ints) -> Self:
        """These rows added up by the new ends that are given for each."""
        shift = int(other.max(initial=0)).bit_length()
        keys, group = distinct_codes(np.left_shift(one, shift, dtype=np.int64) | other)
        sums = np.zeros((len(self._sums), len(keys)))
        for total, column in zip(sums, self._sums, strict=True):
            if column.any():
                np.add.at(total, group, column.take(rows).astype(float))
        one, other = (end.astype(np.int32) for end in (keys >> shift, keys & ((1 << shift) - 1)))
        return type(self)(one, other, *sums.astype(np.float32))

    def features(self, size_one: Ints | int, size_other: Ints | int) -> list[Floats]:
        """What the content says of each link. Priors are averaged: look-alikes of one item share its looks."""
        small = np.minimum(size_one, size_other).astype(np.float32)
        large = np.maximum(size_one, size_other).astype(np.float32).clip(1)
        seen = (self.scored / (small.clip(1) * large.clip(max=NEIGHBOURS))).clip(max=1)
        mean = self.prior / self.scored.clip(1)
        unscored = (self.scored == 0).astype(np.float32)
        size = small.clip(1) * large
        grown, seen_prior = 1 - 1 / size, seen * mean
        sizes = [np.log(size), grown, grown * seen_prior, np.log(size / self.scored.clip(1)).clip(0)]
        groups = 1 - 1 / small.clip(1)
        sizes += [groups, groups * seen_prior, groups * (1 - seen)]
        return [np.ones_like(seen), seen_prior, 1 - seen, mean - seen_prior, unscored, *sizes]

    def content(self, size_one: Ints | int, size_other: Ints | int, weights: LinkWeights) -> Floats:
        """The log odds that the two sides are one entity, before the votes between them."""
        content = np.zeros(len(self), np.float32)
        for weight, feature in zip(weights, self.features(size_one, size_other), strict=False):
            content += weight * feature
        # Growth is learnt from single items that join a cluster, which says little about fusing two large ones.
        content -= max(weights.grown - USUAL_GROWTH, 0) * np.sqrt(_both_large(size_one, size_other))
        return content.clip(max=PRIOR_LIMITS[1])

    def strength(self, size_one: Ints | int, size_other: Ints | int, weights: LinkWeights) -> Floats:
        """The log odds that the two sides are one entity."""
        luck = weights.luck * np.sqrt(self.asked) * _both_large(size_one, size_other)
        # Luck excuses votes against a link, and is never evidence for it.
        total = self.content(size_one, size_other, weights) + self.votes + np.minimum(luck, (-self.votes).clip(0))
        # Rounded, so that the order of a sum never decides a tie.
        return total.round(4)

    @property
    def _sums(self) -> tuple[Floats, ...]:
        return self.scored, self.prior, self.votes, self.asked


def _both_large(size_one: Ints | int, size_other: Ints | int) -> Floats:
    """0 where either side is a lone item, and nearer 1 the larger the smaller side is."""
    others = (np.minimum(size_one, size_other).astype(np.float32) - 1).clip(0)
    return others / (others + LARGE_CLUSTER)
