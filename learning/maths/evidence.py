"""Candidate pairs, and what their content says before anyone has voted."""

from dataclasses import replace

import numpy as np

from labeling.maths.arrays import Pairs, Progress, no_progress
from labeling.maths.items import Items
from learning.maths.pages.detection import is_pages
from learning.maths.pages.scorer import page_evidence
from learning.maths.records.extending import basis_of, extended
from learning.maths.records.scorer import record_evidence
from learning.maths.scorer import Evidence
from learning.maths.shards import Shards, in_process

__all__ = ["Evidence", "pair_evidence"]


def pair_evidence(
    items: Items,
    *,
    extra: Pairs | None = None,
    only: Pairs | None = None,
    shards: Shards = in_process,
    progress: Progress = no_progress,
    seed: int = 0,
    earlier: Evidence | None = None,
) -> Evidence:
    """Evidence on `extra`, and on `only` or else each item's nearest neighbours in its block.

    If most of the records are those that the `earlier` evidence was about, what it says of them stands.
    """
    if not items.content.width:
        note = "The items have no content to compare."
        return Evidence(Pairs.of(), np.zeros((0, 0), np.float32), (), np.zeros(0, np.float32), (note,))
    if is_pages(items):
        return page_evidence(items, extra=extra, only=only, shards=shards, progress=progress, seed=seed)
    if extra is not None or only is not None:
        return record_evidence(items, extra=extra, only=only, shards=shards, progress=progress)
    basis = basis_of(items)
    if earlier and (found := extended(items, basis, earlier, shards, progress)):
        return found
    return replace(record_evidence(items, shards=shards, progress=progress), basis=basis)
