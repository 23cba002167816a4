"""Why a pair got its score."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from labeling.maths.arrays import Floats

MOST_REASONS = 8
THE_REST = "all else"
_LEAST_WEIGHT = 0.05


class Reason(NamedTuple):
    name: str
    weight: float
    """What it adds to the log-odds: above zero for a match, and below zero against."""


def reasons_of(names: Sequence[str], contributions: Floats) -> list[Reason]:
    """One pair's reasons, the strongest first. They add up to its log odds, as the weak ones are told as one."""
    strongest = np.argsort(-np.abs(contributions), kind="stable")[:MOST_REASONS]
    reasons = [Reason(names[feature], round(float(contributions[feature]), 2)) for feature in strongest]
    reasons = [reason for reason in reasons if abs(reason.weight) >= _LEAST_WEIGHT]
    rest = round(float(contributions.sum()) - sum(reason.weight for reason in reasons), 2)
    return [*reasons, Reason(THE_REST, rest)] if rest else reasons
