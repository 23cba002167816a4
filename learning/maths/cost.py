"""What an adaptive project is likely to cost, before anyone has answered."""

from dataclasses import dataclass
from math import ceil


@dataclass(frozen=True)
class CostEstimate:
    """Numbers of answers."""

    low: int
    expected: int
    high: int


def estimate_cost(n_items: int, *, hit_size: int = 10, budget: int | None = None) -> CostEstimate:
    shown = 5.0 * n_items if n_items > 1 else 0
    answers = [ceil(factor * shown / max(2, min(hit_size, n_items))) for factor in (0.3, 1, 2)]
    return CostEstimate(*(count if budget is None else min(count, budget) for count in answers))
