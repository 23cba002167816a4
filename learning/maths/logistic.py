"""Logistic regression that stays near given weights until the examples say otherwise."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from labeling.maths.arrays import Floats


def fit_logistic(terms: Floats, targets: Floats, worth: Floats, *, start: Floats, spread: Floats | float) -> Floats:
    """The likeliest weights, under a normal prior with mean `start` and deviation `spread`.

    Targets may lie between 0 and 1, and each example counts as `worth` independent ones.
    """
    scaled, base = terms.astype(float) * spread, terms @ start

    def loss(shift: Floats) -> tuple[float, Floats]:
        odds = base + scaled @ shift
        value = worth @ (np.logaddexp(0, odds) - targets * odds) + shift @ shift / 2
        return float(value), (worth * (expit(odds) - targets)) @ scaled + shift

    return (start + spread * minimize(loss, np.zeros(len(start)), jac=True, method="L-BFGS-B").x).round(4)
