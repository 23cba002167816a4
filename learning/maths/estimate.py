"""How good the entities are expected to be, as far as answers have checked them."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from aggregation.maths.pairs.votes import Votes
from aggregation.maths.ranges import NOT_CHECKED, Range
from learning.maths.resolution import Resolution

LEAST_ANSWERS = 10
"""Fewer support no figure, unless they have shown most of the items."""
IMPLAUSIBLE = "Some of the answers are implausible. Answers from someone else would check it."


@dataclass(frozen=True)
class Estimate:
    f1: Range | None
    """Pairwise F1, or None until answers support a figure."""
    errors: float
    """Pairs of items that are wrongly together or apart, by the model's own account."""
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


def estimate_quality(resolution: Resolution, votes: Votes, implausible: bool = False) -> Estimate:
    doubts, labels = resolution.all_doubts, resolution.entities.labels
    errors = doubts.expected_errors(labels)
    votes = votes[~votes.is_model[votes.worker]]
    if wanted := IMPLAUSIBLE if implausible else _wanted(votes):
        return Estimate(None, errors, wanted)
    middle = doubts.estimated_f1(labels)
    reach = (1 - middle) + (1 - votes.coverage) / votes.n_answers
    return Estimate(Range.of(np.clip([middle - reach, middle + reach / 2], 0, 1), middle), errors)


def _wanted(votes: Votes) -> str:
    short = LEAST_ANSWERS - votes.n_answers
    if short <= 0 or votes.coverage > 0.5:
        return ""
    more = " more" if votes.n_answers else ""
    return f"{short}{more} answer{'s' * (short > 1)} from a person would check it."
