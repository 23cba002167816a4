"""A logit model of choices, fitted to noisy evidence about each choice instead of to labels."""

import numpy as np
from numpy.typing import ArrayLike

from labeling.maths.arrays import Floats, Ints


def choice_shares(utility: Floats, chooser: Ints) -> tuple[Floats, float]:
    """The chance of each option, when a chooser takes one of theirs or none, and the summed log normaliser."""
    top = np.zeros(chooser.max(initial=-1) + 1)
    np.maximum.at(top, chooser, utility.astype(float))
    odds = np.exp(utility - top[chooser])
    total = np.bincount(chooser, odds, len(top)) + np.exp(-top)
    return odds / total[chooser], float((np.log(total) + top).sum())


def fit_choices(
    features: Floats,
    evidence: Floats,
    chooser: Ints,
    start: Floats,
    spread: Floats,
    limits: ArrayLike = (-np.inf, np.inf),
) -> Floats:
    """The weights under which the evidence (a log-likelihood ratio for each option) is likeliest.

    Each weight has a normal prior with mean `start` and deviation `spread`, so little evidence changes little.
    """
    if not len(features):
        return start.clip(*np.transpose(limits)).round(3)
    # Imported here, since it takes a third of a second and a run with no answers needs none of it.
    from scipy.optimize import minimize

    scaled, base = features * spread, features @ start

    def loss(shift: Floats) -> tuple[float, Floats]:
        utility = base + scaled @ shift
        before, log_before = choice_shares(utility, chooser)
        after, log_after = choice_shares(utility + evidence, chooser)
        return log_before - log_after + float(shift @ shift) / 2, (before - after) @ scaled + shift

    bounds = (np.asarray(limits) - start[:, None]) / spread[:, None]
    fit = minimize(
        loss, np.zeros(len(start)), jac=True, method="L-BFGS-B", bounds=bounds, options={"maxiter": 40, "ftol": 1e-6}
    )
    return (start + spread * fit.x).round(3)
