"""Vectorised work on rows that carry a group's code."""

from collections.abc import Iterable

import numpy as np
import polars as pl
from numpy.typing import NDArray

from labeling.maths.arrays import Bools, Floats, Ints

_DENSE = 4
"""Codes that span no more than so many times their number are looked up in a table, which is quicker than a sort."""


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """The ranges with these starts and lengths, end to end."""
    places = np.arange(lengths.sum(), dtype=np.intp)
    places += np.repeat((starts - (np.cumsum(lengths) - lengths)).astype(np.intp, copy=False), lengths)
    return places


def stable_order(codes: Ints) -> NDArray[np.intp]:
    """A stable `argsort` of codes from 0 up. NumPy sorts whole numbers far faster than it orders them."""
    shift = len(codes).bit_length()
    if int(codes.max(initial=0)).bit_length() + shift > 63:
        return np.argsort(codes, kind="stable")
    keys = np.left_shift(codes, shift, dtype=np.int64)
    keys |= np.arange(len(codes))
    keys.sort()
    keys &= (1 << shift) - 1
    return keys


def firsts(values: Ints | Floats) -> Bools:
    """Whether each value differs from the one before."""
    differs = np.ones(len(values), bool)
    np.not_equal(values[1:], values[:-1], out=differs[1:])
    return differs


def distinct_codes(codes: Ints) -> tuple[Ints, Ints]:
    """The distinct ones among codes from 0 up, in order, and each code's place among them."""
    if (top := int(codes.max(initial=0))) < _DENSE * len(codes):
        is_used = np.zeros(top + 1, bool)
        is_used[codes] = True
        distinct, place = np.flatnonzero(is_used), np.empty(top + 1, np.int64)
        place[distinct] = np.arange(len(distinct))
        return distinct, place.take(codes)
    order, places = stable_order(codes), np.empty(len(codes), np.int64)
    is_first = firsts(codes := codes.take(order))
    places[order] = np.cumsum(is_first) - 1
    return codes.compress(is_first), places


def pairs_within(groups: Ints) -> tuple[Ints, Ints]:
    """Every two rows that share a group, the earlier row first. Quadratic in a group's size."""
    order = stable_order(groups).astype(np.int32)
    place = np.arange(len(groups))
    later = np.cumsum(np.bincount(groups))[groups[order]] - place - 1
    return np.repeat(order, later), order[ranges(place + 1, later)]


def places_within(groups: Ints) -> Ints:
    """For each row, how many earlier rows are in its group."""
    sizes, places = np.bincount(groups), np.empty(len(groups), np.int64)
    places[stable_order(groups)] = np.arange(len(groups)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
    return places


def rank_within(groups: Ints, scores: Floats) -> Ints:
    """Each row's rank in its group: 0 for the highest score, and the earlier row first in a tie."""
    order, rank = np.argsort(-scores), np.empty(len(groups), np.int64)
    rank[order] = np.cumsum(firsts(scores[order]))
    order = stable_order(rank)
    rank[order] = places_within(groups[order])
    return rank


def best_within(groups: Ints, scores: Floats, n_groups: int) -> Ints:
    """Each group's row with the highest score, the earlier in a tie; -1 for a group with no row."""
    top = np.full(n_groups, -np.inf, scores.dtype)
    np.maximum.at(top, groups, scores)
    rows = np.flatnonzero(scores == top[groups])
    best = np.full(n_groups, len(groups))
    np.minimum.at(best, groups[rows], rows)
    return np.where(best < len(groups), best, -1)


def sharing(hashes: NDArray[np.uint64], groups: Ints) -> Ints:
    """For each row, how many rows of its group have its hash."""
    keys = hashes + groups.astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    which = _looked_up(keys, keys)
    return np.bincount(which)[which]


def components(n_nodes: int, one: Ints, other: Ints) -> Ints:
    """A label for each node, shared by those that the edges connect, in the order of their first nodes."""
    # Shiloach and Vishkin's hooking and jumping. SciPy takes longer to set up a graph than most of these take in all.
    nodes = np.arange(n_nodes, dtype=np.int32)
    if not len(one):
        return nodes
    root = nodes.copy()
    while len(one):
        np.minimum.at(root, hooked := np.maximum(one, other), np.minimum(one, other).astype(np.int32))
        while len(hooked):
            above = root.take(parent := root.take(hooked))
            rising = np.flatnonzero(above != parent)
            root[hooked := hooked.take(rising)] = above.take(rising)
        one, other = root.take(one), root.take(other)
        apart = np.flatnonzero(one != other)
        one, other = one.take(apart), other.take(apart)
    while not np.array_equal(above := root.take(root), root):
        root = above
    return (np.cumsum(root == nodes, dtype=np.int32) - 1).take(root)


def hashed_rows(columns: Iterable[pl.Series]) -> NDArray[np.uint64]:
    """A hash of each row's cells, whatever the columns are called."""
    cells = {str(place): column for place, column in enumerate(columns)}
    return pl.DataFrame(cells).hash_rows().to_numpy() if cells else np.zeros(0, np.uint64)


def paired_off(hashes: Ints, among: Ints) -> Ints:
    """The place of each hash among the others, or -1. Equal ones are paired off in their order."""
    return _looked_up(_told_apart(hashes), _told_apart(among))


def _told_apart(hashes: Ints) -> Ints:
    """With 1 added to the second of equal hashes, 2 to the third, and so on."""
    ordered = np.sort(hashes)
    at = np.flatnonzero(pl.Series(hashes).is_in(pl.Series(ordered[~firsts(ordered)]).implode()))
    hashes = hashes.copy()
    hashes[at] += places_within(np.unique(hashes[at], return_inverse=True)[1]).astype(hashes.dtype)
    return hashes


def places_among(texts: pl.Series, distinct: pl.Series) -> Ints:
    """Each text's place among the distinct ones, or -1. Sorting their hashes takes far less memory than a join."""
    # A newer export often only goes on where the older one ended.
    if texts.equals(distinct.head(len(texts))):
        return np.arange(len(texts), dtype=np.int32)
    for seed in range(100):
        among = distinct.hash(seed).to_numpy()
        places = _looked_up(texts.hash(seed).to_numpy(), among)
        found = places >= 0
        # Two texts that share a hash get other hashes from the next seed.
        if texts.filter(found).equals(distinct.gather(places[found])):
            break
    return places


def _looked_up(hashes: Ints, among: Ints) -> Ints:
    """Most are found in a table by their first bits. Only those that lost their slot to another are sorted."""
    if not len(among):
        return np.full(len(hashes), -1, np.int32)
    bits = len(among).bit_length() + 1
    slots, wanted = (
        (each.astype(np.uint64, copy=False) >> np.uint64(64 - bits)).view(np.int64) for each in (among, hashes)
    )
    table, codes = np.zeros(1 << bits, np.int32), np.arange(len(among), dtype=np.int32)
    table[slots] = codes
    places, lost = table.take(wanted), np.flatnonzero(table.take(slots) != codes)
    rest = np.flatnonzero(among.take(places) != hashes)
    places[rest] = np.append(lost, -1)[_searched(hashes[rest], among[lost])]
    return places


def _searched(hashes: Ints, among: Ints) -> Ints:
    places = np.full(len(hashes), -1, np.int32)
    if len(among):
        own, other = np.argsort(hashes), np.argsort(among)
        at = other[np.searchsorted(among[other], hashes[own]).clip(max=len(among) - 1)]
        places[own] = np.where(among[at] == hashes[own], at, -1)
    return places
