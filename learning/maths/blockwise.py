"""Scoring one block at a time: pairs handed out to their blocks, and the blocks' evidence put together."""

import numpy as np

from labeling.maths.arrays import Ints, Pairs, pair_keys
from labeling.maths.groups import places_within
from labeling.maths.items import Items
from learning.maths.scorer import Evidence

NO_MATCH = -12.0
"""The log-odds of a pair that cannot match: its items are in different blocks, or one is blank."""
ALL_PAIRS_ITEMS = 300
MOST_PAIRS = 5_000_000


def all_pairs_limit(n_items: int) -> int:
    """The largest block in which every pair is a candidate. In a larger one, only neighbours are."""
    return min(ALL_PAIRS_ITEMS, 2 * MOST_PAIRS // max(n_items, 1))


def asked_by_block(items: Items, *given: Pairs | None) -> tuple[list[Pairs], Pairs]:
    """The given pairs inside each block, by position in that block; and those that span two blocks."""
    pairs = Pairs.of()
    for more in given:
        pairs = pairs if more is None else pairs | more
    blocks = items.block_codes
    inside = blocks[pairs.left] == blocks[pairs.right]
    within = pairs[inside]
    within = within[np.argsort(blocks[within.left], kind="stable")]
    position = places_within(blocks)
    local = Pairs(position[within.left], position[within.right])
    sizes = np.bincount(blocks[within.left], minlength=blocks.max(initial=-1) + 1)
    return [local[end - size : end] for end, size in zip(np.cumsum(sizes), sizes, strict=True)], pairs[~inside]


def joined_evidence(parts: list[tuple[Ints, Evidence]], across: Pairs, names: tuple[str, ...]) -> Evidence:
    """One result from each block's item codes and evidence. The pairs `across` blocks cannot match."""
    keys = [pair_keys(codes[part.pairs.left], codes[part.pairs.right]) for codes, part in parts]
    every_key = np.concatenate([*keys, across.keys])
    order = np.argsort(every_key)
    features = np.concatenate([*(p.features for _, p in parts), np.zeros((len(across), len(names)))], dtype=np.float32)
    prior = np.concatenate([*(p.prior for _, p in parts), np.full(len(across), NO_MATCH)], dtype=np.float32)
    notes = () if len(order) else ("No two items could be compared, so there are no candidate pairs.",)
    return Evidence(Pairs.from_keys(every_key[order]), features[order], names, prior[order], notes)
