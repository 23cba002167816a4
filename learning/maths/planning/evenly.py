"""The clustering paper's random design: within each block, every item in V HITs."""

import numpy as np

from labeling.maths.arrays import Bools, Ints, Pairs
from labeling.maths.items import Items
from learning.maths.planning.dealing import random_hits
from learning.maths.planning.packing import Packer
from learning.maths.planning.questions import Questions


def even_hits(
    items: Items, planned: Bools | None, own_pairs: Pairs | None, hit_size: int, hits_per_item: int, seed: int
) -> list[Ints]:
    """HITs for the items that are not yet `planned`. Given the requester's own pairs, they show each of those once."""
    planned = np.zeros(len(items), bool) if planned is None else planned
    random = np.random.default_rng([seed, int(planned.sum())])
    if own_pairs is not None:
        blocks, left, right = items.block_codes, own_pairs.left, own_pairs.right
        new = own_pairs[~(planned[left] & planned[right]) & (blocks[left] == blocks[right])]
        questions = Questions(new.left, new.right, 1 + random.random(len(new)) / 100)
        return [hit for hit, _ in Packer(questions, blocks).hits(hit_size)]
    placed: list[tuple[float, Ints]] = []
    for block in items.by_block():
        pool = _pool(block[~planned[block]], block[planned[block]], hit_size, random)
        made = random_hits(len(pool), hit_size, hits_per_item, int(random.integers(1 << 31)))
        placed += [(place / len(made), pool[hit]) for place, hit in enumerate(made)]
    # Blocks advance together, so that early results and a short budget cover them all.
    return [hit for _, hit in sorted(placed, key=lambda entry: entry[0])]


def _pool(new: Ints, old: Ints, hit_size: int, random: np.random.Generator) -> Ints:
    """A block's new items. If it has older ones, as many of those join them, to link the two."""
    company = max(len(new), hit_size - len(new)) if len(new) else 0
    return np.concatenate([new, random.permutation(old)[:company]])
