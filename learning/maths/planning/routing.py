"""Which workers to ask first about rankings. One answer of the best tells as much as several of the middling."""

from collections.abc import Collection
from math import ceil

import numpy as np

from aggregation.maths.rankings.estimate import Estimate
from aggregation.maths.rankings.groups import divide, sums

MEASURED_AFTER = 6
"""Answers before which a worker is given the benefit of the doubt."""
FAVOURED_SHARE, LEAST_FAVOURED, ENOUGH_FAVOURED = 1 / 3, 3, 20
CLEARLY_WORSE = 0.7
"""Nobody waits whose answers tell this share of what those of the favoured do."""


def reserve_workers(estimate: Estimate, present: Collection[str] | None, ceiling: int) -> list[str]:
    """Those who should get a query only when the better ones are not there to take it.

    The better ones are the best third of those `present`, and enough to give most queries all their answers.
    """
    ballots = estimate.ballots
    worker, count = ballots.worker[ballots.ballot], ballots.n_workers
    telling = divide(sums(worker, estimate.weight, count), np.bincount(worker, minlength=count).astype(float))
    measured = (ballots.answers_by(ballots.worker, count) >= MEASURED_AFTER) & ~ballots.trusted
    here = measured if present is None else measured & ballots.worker_names.is_in(list(present)).to_numpy()
    places = max(ceil(FAVOURED_SHARE * here.sum()), min(max(ceiling, LEAST_FAVOURED), ENOUGH_FAVOURED))
    if here.sum() <= places:
        return []
    favoured = np.sort(telling[here])[-places:]
    return ballots.worker_names.filter(
        measured & (telling < min(favoured[0], CLEARLY_WORSE * favoured.mean()))
    ).to_list()
