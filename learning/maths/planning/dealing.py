"""The clustering paper's random design: which items of one block share a HIT."""

from functools import lru_cache

import numpy as np

from labeling.errors import InputError
from labeling.maths.arrays import Ints

# In a larger block, chance alone repeats under 2% of the pairs shown at the paper's settings.
LARGEST_EVENED_BLOCK = 1000
# Pair counts read while evening out one layout. This bounds its time, whatever n and V are.
EVENING_EFFORT = 10_000_000


def hit_count(n_items: int, hit_size: int, hits_per_item: int) -> int:
    """How many HITs a block gets: NV/n rounded up. A lone item has nothing to be compared with."""
    if hit_size < 2:
        raise InputError(f"A HIT must show at least 2 items, not {hit_size}.")
    if hits_per_item < 1:
        raise InputError(f"Each item must be in at least 1 HIT, not {hits_per_item}.")
    return -(-n_items * hits_per_item // min(hit_size, n_items)) if n_items > 1 else 0


def random_hits(n_items: int, hit_size: int, hits_per_item: int, seed: int = 0) -> list[Ints]:
    """HITs over the positions 0..N-1 of one block, each of min(n, N) distinct items.

    Every item is in V HITs, and the few that fill the last HIT are in one more. With V of 2 or more
    the HITs are connected; with V = 1 there are too few places for that.
    """
    if not hit_count(n_items, hit_size, hits_per_item):
        return []
    layout = _kept_layout if n_items <= LARGEST_EVENED_BLOCK else _layout
    hits = layout(n_items, min(hit_size, n_items), hits_per_item)
    return list(np.random.default_rng(seed).permutation(n_items)[hits])


def _layout(n_items: int, size: int, hits_per_item: int) -> Ints:
    """HITs as rows. The seed only renames the items, so blocks of one size can share this work."""
    hits = _deal(n_items, size, hit_count(n_items, size, hits_per_item))
    if hits_per_item > 1 and size < n_items:
        if n_items <= LARGEST_EVENED_BLOCK:
            _even_out(hits, n_items)
        _connect(hits, n_items)
    return hits


_kept_layout = lru_cache(maxsize=LARGEST_EVENED_BLOCK)(_layout)


def _deal(n_items: int, size: int, count: int) -> Ints:
    """Deal shuffled decks of all items, one after the other, into HITs."""
    random = np.random.default_rng(0)
    decks = [random.permutation(n_items)]
    while (dealt := len(decks) * n_items) < count * size:
        deck = random.permutation(n_items)
        # A HIT that spans two decks must not get an item twice.
        held = decks[-1][n_items - dealt % size :]
        first = np.flatnonzero(~np.isin(deck, held))[: size - len(held)]
        decks.append(np.concatenate([deck[first], np.delete(deck, first)]))
    return np.concatenate(decks)[: count * size].reshape(count, size)


def _even_out(hits: Ints, n_items: int) -> None:
    """Swap items between HITs while that lowers the sum of the squared times each pair is shown."""
    size = hits.shape[1]
    member = np.zeros((len(hits), n_items), dtype=bool)
    np.put_along_axis(member, hits, True, axis=1)
    shown = member.T.astype(np.float32) @ member.astype(np.float32)
    np.fill_diagonal(shown, 0)
    settled = np.zeros(hits.shape, dtype=bool)
    for _ in range(min(2 * hits.size, EVENING_EFFORT // (hits.size * size))):
        load = shown[hits[:, :, None], hits[:, None, :]].sum(axis=2)
        hit, place = divmod(int(np.where(settled, 0, load).argmax()), size)
        if load[hit, place] < size or settled.all():
            return
        item = hits[hit, place]
        common = member[hit][hits]
        there = shown[item][hits].sum(axis=1) - 2 * common.sum(axis=1)
        here = shown[hits[hit]].sum(axis=0) - 2 * shown[item]
        change = here[hits] + there[:, None] - load - load[hit, place] + 2 * (size - 1)
        change[common | member[:, [item]]] = 0
        other, other_place = divmod(int(change.argmin()), size)
        if change[other, other_place] >= 0:
            settled[hit, place] = True
            continue
        for row, column, new in ((hit, place, hits[other, other_place]), (other, other_place, item)):
            shown[np.ix_(hits[row], hits[row])] -= 1
            member[row, [hits[row, column], new]] = False, True
            hits[row, column] = new
            shown[np.ix_(hits[row], hits[row])] += 1
        np.fill_diagonal(shown, 0)


def _connect(hits: Ints, n_items: int) -> None:
    """Chain separate groups of HITs: each hands the next one an item that it can spare."""
    # Imported here because the web process needs only `hit_count`, and scipy is slow to load.
    from scipy import sparse
    from scipy.sparse import csgraph

    nodes = n_items + len(hits)
    owner = n_items + np.arange(hits.size) // hits.shape[1]
    graph = sparse.csr_array((np.ones(hits.size), (owner, hits.ravel())), shape=(nodes, nodes))
    groups, group_of = csgraph.connected_components(graph, directed=False)
    if groups > 1:
        # Every item is in two HITs or more, so each group has a place outside its spanning tree.
        tree = csgraph.minimum_spanning_tree(graph)
        spare = np.flatnonzero((tree + tree.T)[owner, hits.ravel()] == 0)
        chosen = spare[np.unique(group_of[owner[spare]], return_index=True)[1]]
        hits.flat[chosen] = np.roll(hits.flat[chosen], 1)
