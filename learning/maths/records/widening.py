"""A second search, among the entities that the first suggests and in the columns that proved to tell most.

The rows of a large entity crowd each other's neighbours, so its parts would otherwise never meet.
"""

from dataclasses import replace

import numpy as np
from scipy.special import expit

from labeling.maths.arrays import Pairs
from labeling.maths.groups import best_within, components
from learning.maths.candidates import Index
from learning.maths.records.general import Looks, Network
from learning.maths.records.table import Records
from learning.maths.shards import Shards

MOST_ENTITIES = 10_000
"""Only so many of the largest are searched among."""
PARTNERS = 3
_SURE, _NEARLY_BEST = 2.0, 0.75
_SAMPLE = 20_000


def further_pairs(records: Records, looks: Looks, first: Network, shards: Shards) -> Pairs:
    """The pairs that it finds and the first search did not."""
    pairs, found, guess = looks.graph.pairs, looks.graph.found.any(axis=0), looks.guess(first)
    sure = pairs[found & (guess > _SURE)]
    entity = components(len(records.blocks), sure.left, sure.right)
    sizes = np.bincount(entity)
    ties = np.bincount(np.append(sure.left, sure.right), minlength=len(entity)).astype(float)
    leaders = np.sort(best_within(entity, ties, len(sizes))[np.argsort(-sizes, kind="stable")[:MOST_ENTITIES]])

    rows = np.flatnonzero(found)[:: len(guess) // _SAMPLE + 1]
    sample = looks.comparison.of(rows)
    telling = expit(guess[rows]) @ (np.nan_to_num(sample.alike) ** 2 * sample.weight)
    cells = records.cells.take(leaders)
    kept = np.broadcast_to(telling >= _NEARLY_BEST * telling.max(), cells.lengths.shape)
    cells = replace(
        cells, text=cells.text[np.repeat(kept.ravel(), cells.lengths.ravel())], lengths=cells.lengths * kept
    )

    blocks, sources = records.blocks[leaders], np.zeros(len(leaders), np.int32)
    query, near = Index.of(cells, blocks, sources).search(cells, blocks, sources, shards).neighbours
    nearest = np.arange(len(query)) - np.searchsorted(query, query) <= PARTNERS
    further = Pairs.of(leaders[query[nearest]], leaders[near[nearest]])
    return further[pairs.find(further.left, further.right) < 0]
