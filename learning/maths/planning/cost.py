"""What an adaptive project is likely to cost, before anyone has answered."""

from dataclasses import dataclass
from math import ceil

LOOKS = (0.5, 3.0, 9.0)
"""How often an item is shown, from `benchmarks.budgets`: in a clean table, a messy one, and among web pages."""


@dataclass(frozen=True)
class CostEstimate:
    """Numbers of answers."""

    low: int
    expected: int
    high: int


def estimate_cost(n_items: int, *, hit_size: int = 10, budget: int | None = None) -> CostEstimate:
    hits_for_one_look = n_items / max(2, min(hit_size, n_items)) if n_items > 1 else 0
    answers = [ceil(looks * hits_for_one_look) for looks in LOOKS]
    return CostEstimate(*(count if budget is None else min(count, budget) for count in answers))
