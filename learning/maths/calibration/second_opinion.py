"""What a crowd's votes say of the content's odds, taken as a whole.

Until a crowd is measured, the consensus gives it little say, so the result can be sure of something that the votes
deny. Here the odds are shifted and stretched to explain the votes of a crowd that errs about as often as crowds do.
"""

import numpy as np
from scipy.special import expit, logit

from labeling.maths.arrays import Floats

START = np.array([0, 1, 1, logit(0.75), logit(0.07)])
LEEWAY = np.array([1.5, 0.4, 0.7, 0.5, 1.0])
"""The shift, the stretch, the worth of company, and the log odds of a vote for a true and for a false pair."""
WORTH, SHARED_ERROR = 0.3, 0.3
"""The pairs of one HIT are not independent, and neither are the votes on one pair."""
MOST_PAIRS = 10_000


def second_opinion(odds: Floats, company: Floats, said_same: Floats, said_different: Floats) -> Floats:
    """The chance that each pair is the same. `company` tells how many other items hold the two in one entity."""
    # It is slow to load, and most commands have no crowd.
    from scipy.optimize import minimize

    odds, said = odds.clip(-7, 7).astype(float), said_same + said_different
    damping = 1 + SHARED_ERROR * (said - 1).clip(0)
    table = np.array([np.ones_like(odds), odds, company, said_same / damping, said / damping])
    voted = np.flatnonzero(said)
    sample = table[:, voted[:: len(voted) // MOST_PAIRS + 1]]

    def loss(weights: Floats) -> tuple[float, Floats]:
        _, likelihood, slopes = _explained(weights, sample)
        moved = (weights - START) / LEEWAY
        return moved @ moved / 2 - WORTH * likelihood.sum(), moved / LEEWAY - WORTH * slopes

    weights = minimize(loss, START, jac=True, method="L-BFGS-B").x if len(voted) else START
    return _explained(weights, table)[0]


def _explained(weights: Floats, table: Floats) -> tuple[Floats, Floats, Floats]:
    """Each pair's chance and the log likelihood of its votes, and the slopes of their sum."""
    terms, (odds, yes, cast) = table[:3], table[[1, 3, 4]]
    prior = weights[:3] @ terms
    # Look-alikes draw more false votes.
    hit, alarm = weights[3], weights[4] + (odds + 2) / 10
    if_same = yes * hit - cast * np.logaddexp(0, hit) - np.logaddexp(0, -prior)
    if_not = yes * alarm - cast * np.logaddexp(0, alarm) - np.logaddexp(0, prior)
    chance = expit(if_same - if_not)
    of_votes = chance @ (yes - cast * expit(hit)), (1 - chance) @ (yes - cast * expit(alarm))
    return chance, np.logaddexp(if_same, if_not), np.append(terms @ (chance - expit(prior)), of_votes)
