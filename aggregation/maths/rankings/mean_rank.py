"""The paper's "no quality analysis": every worker counts alike."""

import numpy as np

from aggregation.maths.rankings.ballots import Ballots
from aggregation.maths.rankings.estimate import Estimate, final_ballots, weighted_mean


def mean_rank(ballots: Ballots) -> Estimate:
    return weighted_mean(final_ballots(ballots), np.ones(ballots.n_workers))
