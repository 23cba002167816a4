"""How good the entities are expected to be, as far as answers have checked them."""

from dataclasses import asdict, dataclass
from math import ceil
from typing import Any

import numpy as np
from scipy.special import expit

from aggregation.maths.pairs.votes import Votes
from aggregation.maths.ranges import NOT_CHECKED, Range
from labeling.maths.arrays import Floats
from learning.maths.calibration.signs import LEAST_ANSWERS, Signs
from learning.maths.calibration.weights import Terms, Weights, fitted_weights, weighed

WHO, PARTS = ("person", "crowd"), ("false", "missed", "unfindable")
MARGIN = 0.02
IMPLAUSIBLE = "Some of the answers are implausible. Answers from someone else would check it."


@dataclass(frozen=True)
class Estimate:
    f1: Range | None
    """Pairwise F1, or None until answers support a figure."""
    wanted: str = ""
    """What would check the result, while nothing has."""

    @property
    def quality(self) -> float | None:
        return self.f1.middle if self.f1 else None

    def reaches(self, target: float | None) -> bool:
        return target is not None and self.f1 is not None and self.f1.middle >= target

    def summary(self) -> dict[str, Any]:
        """As runs and rounds store it."""
        return asdict(self.f1) if self.f1 else {"wanted": self.wanted}

    def words(self) -> str:
        if self.f1 is None:
            return f"Quality: {NOT_CHECKED}. {self.wanted}"
        return f"Estimated quality: {self.f1} (pairwise F1, where 1 is perfect)."


def estimate_quality(signs: Signs, implausible: bool = False) -> Estimate:
    votes = signs.votes
    people = votes[~votes.is_model[votes.worker]] if votes.is_model.any() else votes
    if wanted := IMPLAUSIBLE if implausible else _wanted(people):
        return Estimate(None, wanted)
    return Estimate(f1_range(signs.of_errors(signs.resolution.all_doubts), fitted_weights()))


def f1_range(signs: Terms, weights: Weights) -> Range:
    """Someone who is believed and a crowd have weights of their own, and count by their shares of the answers."""
    person, crowd = (_ends(signs, weights, who) for who in WHO)
    return Range(*(person + signs["crowd"] * (crowd - person)).round(4).tolist())


def expected_scores(signs: Terms, weights: Weights, who: str) -> tuple[Floats, Floats, Floats]:
    """Precision, recall and F1."""
    false, missed, unfindable = (weighed(signs, weights[f"{who}, {part}"]) for part in PARTS)
    precision = expit(-false)
    recall = precision / (precision + np.exp(missed) + unfindable)
    return precision, recall, 2 * precision * recall / (precision + recall)


def _ends(signs: Terms, weights: Weights, who: str) -> Floats:
    middle = expected_scores(signs, weights, who)[2]
    odds = error_odds(middle) + np.array([weighed(signs, weights[f"{who}, {end}"]) for end in ("low", "high")])
    low, high = (1 + MARGIN) - (1 + 2 * MARGIN) * expit(odds)
    return np.clip([min(low, middle), middle, max(high, middle)], 0, 1)


def error_odds(f1: Floats) -> Floats:
    """The scale on which the estimate is about as far off for a good result as for a poor one."""
    return np.log((1 - f1 + MARGIN) / (f1 + MARGIN))


def _wanted(votes: Votes) -> str:
    short = min(LEAST_ANSWERS, ceil(votes.n_items / LEAST_ANSWERS)) - votes.n_answers
    if short <= 0 or votes.coverage > 0.5:
        return ""
    more = " more" if votes.n_answers else ""
    return f"{short}{more} answer{'s' * (short > 1)} from a person would check it."
