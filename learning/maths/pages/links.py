"""How strongly the workers linked each two labelled pages of a block."""

import numpy as np

from aggregation.maths.pairs.votes import Votes
from labeling.maths.arrays import Floats, Ints
from learning.maths.labelled import pairs_among
from learning.maths.resolution import Resolution

STRONGEST_LINK = 1.5


def link_tables(blocks: list[Ints], votes: Votes, resolution: Resolution) -> list[Floats]:
    """For each list of codes a symmetric table, near 1 inside an entity and near 0 between two.

    The entities speak for pairs with few votes or none. Elsewhere the weighted share of "same" does, because
    it keeps what the minority saw in a page that misled the rest.
    """
    entities = resolution.entities.labels
    weight = (resolution.consensus.worker_quality - 0.5).clip(min=0.01)[votes.worker]
    weight /= weight.mean() if len(votes) else 1
    asked, same = np.bincount(votes.pair, weight), np.bincount(votes.pair, weight * votes.same)
    together = entities[votes.pairs.left] == entities[votes.pairs.right]
    # Dividing by this puts careless and careful crowds on one scale.
    usual = (same[together].sum() + 1) / (asked[together].sum() + 1)
    strength = ((same / usual + together) / (asked + 1)).clip(max=STRONGEST_LINK)
    tables = []
    for codes, (rows, pairs) in zip(blocks, pairs_among(blocks, votes), strict=True):
        table = (entities[codes][:, None] == entities[codes]).astype(np.float16)
        table[pairs.left, pairs.right] = table[pairs.right, pairs.left] = strength[rows]
        np.fill_diagonal(table, 0.5)
        tables.append(table)
    return tables
