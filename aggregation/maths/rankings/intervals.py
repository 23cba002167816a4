"""Confidence intervals and paired tests for mean correlations, with queries as the sample."""

import numpy as np
from scipy.special import stdtr, stdtrit

from labeling.maths.arrays import Floats

LEVEL = 0.95


def mean_interval(values: Floats, limit: float = 1.0) -> tuple[float, float, float]:
    """The mean and its 95% Student-t interval, kept within the values' possible range."""
    mean = float(values.mean())
    if len(values) < 2:
        return mean, -limit, limit
    margin = float(stdtrit(len(values) - 1, (1 + LEVEL) / 2)) * _standard_error(values)
    return mean, max(mean - margin, -limit), min(mean + margin, limit)


def paired_p_value(differences: Floats) -> float:
    """Two-sided paired t-test. It never claims more than flipping the differences' signs could show."""
    unequal = int((np.abs(differences) > 1e-12).sum())
    if unequal < 2:
        return 1.0
    t = abs(differences.mean()) / max(_standard_error(differences), 1e-12)
    return float(max(2 * stdtr(len(differences) - 1, -t), 0.5 ** (unequal - 1)))


def holm(p_values: Floats) -> Floats:
    """Holm's correction: the chance of any false claim among all the comparisons stays at the level."""
    order = np.argsort(p_values)
    corrected = np.empty(len(order))
    corrected[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return corrected.clip(max=1)


def _standard_error(values: Floats) -> float:
    return float(values.std(ddof=1) / np.sqrt(len(values)))
