"""Which of the items that workers saw a model learns from. Caps keep time and model size bounded."""

from itertools import pairwise

import numpy as np

from aggregation.maths.pairs.votes import Votes
from labeling.maths.arrays import Bools, Ints, Pairs
from labeling.maths.groups import rank_within
from labeling.maths.items import Items


def labelled_codes(votes: Votes) -> Ints:
    """The sorted codes of the items with at least one vote."""
    return np.flatnonzero(np.bincount(np.append(votes.pairs.left, votes.pairs.right)))


def whole_entities(codes: Ints, entities: Ints, cap: int, seed: int) -> Ints:
    """At most `cap` of the codes, sorted. They are drawn by entity, since items drawn singly seldom match."""
    if len(codes) <= cap:
        return codes
    random = np.random.default_rng(seed)
    entity = np.unique(entities[codes], return_inverse=True)[1]
    turn = rank_within(entity, random.random(len(codes))) // max(cap // 4, 1)
    return np.sort(codes[np.lexsort((random.random(entity.max() + 1)[entity], turn))[:cap]])


def labelled_blocks(items: Items, codes: Ints, entities: Ints, *, per_block: int, in_all: int, seed: int) -> list[Ints]:
    """A capped share of the codes for each block, from the block with the most, until `in_all` are taken."""
    blocks = items.block_codes[codes]
    sizes = np.bincount(blocks)
    ends = np.cumsum(sizes)
    by_block = codes[np.argsort(blocks, kind="stable")]
    largest = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]
    kept = largest[np.cumsum(sizes[largest].clip(max=per_block)) <= in_all]
    return [whole_entities(by_block[ends[b] - sizes[b] : ends[b]], entities, per_block, seed) for b in kept]


def compared_entities(votes: Votes, entities: Ints) -> Pairs:
    """The pairs of entities with a vote between them. Any others are apart only because nobody was asked."""
    return Pairs.of(entities[votes.pairs.left], entities[votes.pairs.right])


def is_known(one: Ints, other: Ints, compared: Pairs) -> Bools:
    """Whether the votes say anything about items of these entities being the same."""
    return (one == other) | (compared.find(one, other) >= 0)


def pairs_among(groups: list[Ints], votes: Votes) -> list[tuple[Ints, Pairs]]:
    """For each of some disjoint, sorted lists of codes, the voted pairs inside it.

    They are given as rows of `votes.pairs`, and by their items' positions in the list.
    """
    group, position = np.full(votes.n_items, -1), np.zeros(votes.n_items, np.int32)
    for number, codes in enumerate(groups):
        group[codes], position[codes] = number, np.arange(len(codes))
    left, right = votes.pairs.left, votes.pairs.right
    rows = np.flatnonzero((group[left] == group[right]) & (group[left] >= 0))
    rows = rows[np.argsort(group[left[rows]], kind="stable")]
    bounds = np.searchsorted(group[left[rows]], np.arange(len(groups) + 1))
    parts = (rows[start:stop] for start, stop in pairwise(bounds))
    return [(part, Pairs(position[left[part]], position[right[part]])) for part in parts]
