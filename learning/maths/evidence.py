"""Candidate pairs, and what their content says before anyone has voted."""

import numpy as np

from labeling.maths.arrays import Pairs, Progress, no_progress
from labeling.maths.items import Items
from learning.maths.pages.detection import is_pages
from learning.maths.pages.scorer import page_evidence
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
) -> Evidence:
    """Evidence on `extra`, and on `only` or else each item's nearest neighbours in its block."""
    if not items.content.width:
        note = "The items have no content to compare."
        return Evidence(Pairs.of(), np.zeros((0, 0), np.float32), (), np.zeros(0, np.float32), (note,))
    if is_pages(items):
        return page_evidence(items, extra=extra, only=only, shards=shards, progress=progress, seed=seed)
    return record_evidence(items, extra=extra, only=only, shards=shards, progress=progress)
