"""Logistic regression that stays near given weights until the examples say otherwise."""

import numpy as np
from scipy.special import expit

from labeling.maths.arrays import Floats


def fit_logistic(
    terms: Floats, targets: Floats, worth: Floats, *, start: Floats, spread: Floats | float, noisy: bool = False
) -> Floats:
    """The likeliest weights, under a normal prior with mean `start` and deviation `spread`.

    Targets may lie between 0 and 1, and each example counts as `worth` independent ones. If they are `noisy`,
    the shares of matches missed and of false matches are fitted too, so that the weights do not learn them.
    """
    # Imported here, since it takes a third of a second and a run with no answers needs none of it.
    from scipy.optimize import minimize

    scaled, base = terms.astype(float) * spread, terms @ start

    def loss(fit: Floats) -> tuple[float, Floats]:
        shift, (missed, invented) = fit[:-2], fit[-2:] / 100
        match, kept = expit(base + scaled @ shift), 1 - missed - invented
        said = invented + kept * match
        value = shift @ shift / 2 - worth @ (targets * np.log(said) + (1 - targets) * np.log1p(-said))
        slope = worth * (said - targets) / (said * (1 - said))
        by_rates = [-slope @ match / 100, slope @ (1 - match) / 100]
        return float(value), np.append((slope * kept * match * (1 - match)) @ scaled + shift, by_rates)

    # The two rates are in per cent, which puts them on the scale of the other unknowns.
    rates = [(0.1, 50), (0.1, 10)] if noisy else [(1e-7, 1e-7)] * 2
    first = np.append(np.zeros(len(start)), np.mean(rates, axis=1))
    best = minimize(loss, first, jac=True, method="L-BFGS-B", bounds=[(None, None)] * len(start) + rates)
    return (start + spread * best.x[:-2]).round(4)
