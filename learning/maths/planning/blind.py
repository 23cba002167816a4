"""Candidates for items whose content suggests none, such as pictures: any pair in a block is as likely as another."""

import numpy as np

from labeling.maths.arrays import Pairs
from labeling.maths.groups import ranges
from labeling.maths.items import Items
from learning.maths.scorer import Evidence

MOST_PAIRS, LEAST_PARTNERS = 200_000, 5


def blind_evidence(items: Items, seed: int) -> Evidence:
    """All pairs of a small project. In a large one, each item and the next few in a shuffled order."""
    blocks = items.block_codes
    order = np.lexsort((np.random.default_rng(seed).random(len(items)), blocks))
    sizes, place = np.bincount(blocks), np.arange(len(items))
    partners = (np.cumsum(sizes)[blocks[order]] - place - 1).clip(max=LEAST_PARTNERS + MOST_PAIRS // (len(items) + 1))
    pairs = Pairs.of(np.repeat(order, partners), order[ranges(place + 1, partners)])
    # About two matches for each item, until the votes show otherwise.
    prior = np.log(2 / (sizes[blocks[pairs.left]] + 2)).astype(np.float32)
    return Evidence(pairs, np.zeros((len(pairs), 0), np.float32), (), prior)
