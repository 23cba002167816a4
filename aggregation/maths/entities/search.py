"""Greedy correlation clustering, with many merges or moves at each step so that it vectorises."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from aggregation.maths.entities.constraints import Constraints
from aggregation.maths.entities.links import PRIOR_LIMITS, Links, LinkWeights
from labeling.maths.arrays import Bools, Floats, Ints
from labeling.maths.groups import best_within, components, distinct_codes, places_within, rank_within

PASSES = 3
MOVE_STEPS = 12
_LEAST_GAIN = 1e-3
GROWTH = 4
"""In one step a cluster takes in one newcomer, or up to its own size over this."""


def search(n_items: int, links: Links, weights: LinkWeights, constraints: Constraints) -> Ints:
    """Cluster labels, numbered in the order of each cluster's first item."""
    labels = constraints.joined(n_items)
    hopeful = (links.votes > 0) | (links.strength(1, 1, weights) > 0)
    region = components(n_items, labels[links.one[hopeful]], labels[links.other[hopeful]])[labels]
    links = links[region[links.one] == region[links.other]]
    # Most regions of a large table are one item, or two that nothing keeps apart.
    is_open = np.bincount(region)[region] > 2
    is_open |= np.bincount(region, constraints.restricted(n_items) | constraints.pinned(n_items))[region] > 0
    is_open[links.one[links.votes != 0]] = is_open[links.other[links.votes != 0]] = True
    labels = np.where(is_open, labels, n_items + region)
    return _renumbered(_within(is_open, partial(_searched, region[is_open], weights), labels, links, constraints))


def _searched(region: Ints, weights: LinkWeights, labels: Ints, links: Links, constraints: Constraints) -> Ints:
    if (decisive := links.votes > -PRIOR_LIMITS[0]).any():
        # A vote that outweighs any content joins two entities. Taken first, it would tear one item out of its own.
        for merged in merges(labels, replace(links, votes=links.votes * ~decisive), weights, constraints):
            labels = merged
    for merged in merges(labels, links, weights, constraints):
        labels = merged
    free = ~constraints.pinned(len(labels))
    is_restless = np.isin(region, region[_best_moves(labels, links, weights, constraints, free)[1] > _LEAST_GAIN])
    return _within(is_restless, partial(_improved, weights), labels, links, constraints)


def _improved(weights: LinkWeights, labels: Ints, links: Links, constraints: Constraints) -> Ints:
    labels = _move_items(labels, links, weights, constraints)
    for _ in range(PASSES - 1):
        for merged in merges(labels, links, weights, constraints):
            labels = merged
        moved = _move_items(labels, links, weights, constraints)
        if moved is labels:
            break
        labels = moved
    return labels


def _within(
    wanted: Bools, improve: Callable[[Ints, Links, Constraints], Ints], labels: Ints, links: Links, rules: Constraints
) -> Ints:
    """The labels, with those of some whole regions improved. Each step then costs only as much as those have items."""
    if not wanted.any():
        return labels
    labels = labels.copy()
    labels[wanted] = labels.max() + 1 + improve(_renumbered(labels[wanted]), links.among(wanted), rules.among(wanted))
    return labels


def merges(
    labels: Ints, links: Links, weights: LinkWeights, constraints: Constraints, floor: float = 0.0
) -> Iterator[Ints]:
    """The labels after each step of merging clusters, strongest links first, until none is above `floor`."""
    restricted = constraints.restricted(len(labels))
    links = links.between(labels)
    while True:
        sizes = np.bincount(labels)
        strength = links.strength(sizes[links.one], sizes[links.other], weights)
        rows = np.flatnonzero(strength > floor)
        rows = rows[~constraints.forbid_merge(labels, links.one[rows], links.other[rows])]
        if not len(rows):
            return
        one, other = links.one[rows], links.other[rows]
        active = np.bincount(np.append(one, other), minlength=len(sizes)) > 0
        swap = sizes[one] > sizes[other]
        small, large = np.where(swap, other, one), np.where(swap, one, other)
        bound = np.bincount(labels, restricted) > 0
        go = _admitted(small, large, strength[rows], sizes[small], sizes, bound[small])
        merged = components(len(sizes), small[go], large[go])
        labels, links = merged[labels], links[active[links.one] & active[links.other]].between(merged)
        yield labels


def _move_items(labels: Ints, links: Links, weights: LinkWeights, constraints: Constraints) -> Ints:
    """Move items to the cluster that suits them best, or out on their own. Returns `labels` itself if none moves."""
    n_items = len(labels)
    restricted, restless = constraints.restricted(n_items), np.ones(n_items, bool)
    free = ~constraints.pinned(n_items)
    for _ in range(MOVE_STEPS):
        target, gain = _best_moves(labels, links, weights, constraints, restless & free)
        restless, sizes = gain > _LEAST_GAIN, np.bincount(labels, minlength=2 * n_items)
        if not len(item := np.flatnonzero(restless)):
            break
        go = item[_admitted(labels[item], target[item], gain[item], np.ones_like(item), sizes, restricted[item])]
        changed = np.bincount(np.append(labels[go], target[go]), minlength=n_items)[labels] > 0
        restless[links.one[changed[links.other]]] = restless[links.other[changed[links.one]]] = True
        labels = labels.copy()
        labels[go] = target[go]
        labels = _renumbered(labels)
    return labels


def _best_moves(
    labels: Ints, links: Links, weights: LinkWeights, constraints: Constraints, wanted: Bools
) -> tuple[Ints, Floats]:
    """For each wanted item, the cluster that suits it best beside its own, and what it would gain there."""
    n_items, options = len(labels), links.to_clusters(labels, wanted)
    own = labels[options.one] == options.other
    strength = options.strength(1, np.bincount(labels)[options.other] - own, weights)
    staying = np.bincount(options.one[own], strength[own], n_items)
    rows = np.flatnonzero(~own & (strength > 0))
    rows = rows[~constraints.forbid_move(labels, options.one[rows], options.other[rows])]
    best = best_within(options.one[rows], strength[rows], n_items)
    best = rows[best[best >= 0]]
    target, gain = n_items + np.arange(n_items), -staying.astype(float)
    target[options.one[best]] = options.other[best]
    gain[options.one[best]] += strength[best]
    return target, gain


def _admitted(source: Ints, target: Ints, gain: Floats, load: Ints, sizes: Ints, bound: Bools) -> Bools:
    """The changes that can be made at once: each is among the best at both clusters that it touches.

    A newcomer that is `bound` by a constraint must be the very best, so that two never arrive together.
    """
    ends = np.stack([source, target]).astype(np.intp)
    # Equal gains along a chain would otherwise be admitted one a step.
    one, other = _places_in_part(ends)
    gain = gain + (one * 2654435761 + other * 40503) % 65521 * 1e-10
    ends = ends.T.ravel()
    fits, best = np.zeros(len(ends), bool), best_within(ends, np.repeat(gain, 2), len(sizes))
    fits[best[best >= 0]] = True
    # Only a large cluster has room for more than the best.
    if len(at := np.flatnonzero((sizes >= 2 * GROWTH).take(ends))):
        cluster, change = ends.take(at), at >> 1
        places = sizes.take(cluster) // (GROWTH * load.take(change))
        fits[at] |= ~bound.take(change) & (rank_within(cluster, gain.take(change)) < places)
    return fits[0::2] & fits[1::2]


def _places_in_part(ends: Ints) -> Ints:
    """Each end's place among the clusters that these changes connect. Unlike its label, no row elsewhere moves it."""
    clusters, codes = distinct_codes(ends.ravel())
    ends = codes.reshape(2, -1)
    return places_within(components(len(clusters), *ends)).take(ends)


def _renumbered(labels: Ints) -> Ints:
    first = np.full(labels.max(initial=-1) + 1, len(labels))
    np.minimum.at(first, labels, np.arange(len(labels)))
    leads = first[labels] == np.arange(len(labels))
    return (np.cumsum(leads, dtype=np.int32) - 1)[first[labels]]
