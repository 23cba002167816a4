"""Where reliable workers agree on a pair, the content gives way, however sure it is."""

import numpy as np

from aggregation.maths.pairs.workers import WorkerModel
from labeling.maths.arrays import Floats

OVERRULING = (5.0, 9.0)
"""The workers' summed log-likelihood ratio at which content that contradicts them starts to give way, and is gone."""
FULL_PANEL = 3
SMALL_PROJECT = 1000
"""Under this many voted pairs, fewer workers than a full panel may be all that there are, so less is asked of them."""


def agreement(workers: WorkerModel, probability: Floats) -> Floats:
    """For each voted pair, from -1 to 1: how firmly the workers say "different" or "same". Each is counted once."""
    votes = workers.votes
    crowd = int(np.count_nonzero(votes.answers_per_worker))
    small = votes.coverage * max(0, 1 - len(votes.pairs) / SMALL_PROJECT)
    # Workers are held against each other where they can be: held against wrong content, they would all seem bad.
    checked = np.where(votes.voters > 1, 1, small if crowd == 1 else 0)
    ratios = workers.ratios(
        checked * (1 + np.sign(2 * votes.count_same - votes.count)) / 2 + (1 - checked) * probability
    )
    total = workers.evidence_by_head(ratios)
    needed = np.multiply(OVERRULING, min(crowd / FULL_PANEL, 1) ** small)
    return np.sign(total) * np.interp(np.abs(total), needed, (0, 1))
