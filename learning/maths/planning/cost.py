"""What an adaptive project is likely to cost, before anyone has answered."""

from dataclasses import dataclass
from math import ceil

import numpy as np

from labeling.maths.arrays import Floats

LOOKS = (0.5, 3.0, 9.0)
"""How often an item is shown while the table has not been read: in a clean one, a messy one, and among web pages."""
LOOKS_IF_DOUBTFUL = (0.5, 2.5, 9.0)
"""How often an item in doubt is shown: to one careful person, usually, and to a careless crowd."""
MODEL_LOOKS, MODEL_CALLS = (0.5, 6.0), (100, 2000)
"""How often an item is shown to a language model, and where its calls level off in a large table."""
FIRST_CHECK = 20
"""The answers that go to checking even a table that leaves no doubt."""


@dataclass(frozen=True)
class CostEstimate:
    """Numbers of answers."""

    low: int
    expected: int
    high: int


def doubtful_items(confidence: Floats) -> float:
    """An item at even odds counts as one. The root makes slight doubt count, as that too is asked about."""
    sure = confidence.clip(0.5)
    return float(2 * np.sqrt(sure * (1 - sure)).sum())


def estimate_calls(n_items: int, hit_size: int) -> tuple[int, int]:
    """The fewest and the most that a language model is likely to need."""
    low, high = (
        min(ceil(looks * n_items / hit_size), most) for looks, most in zip(MODEL_LOOKS, MODEL_CALLS, strict=True)
    )
    return low, high


def estimate_cost(
    n_items: int, *, doubtful: float | None = None, hit_size: int = 10, budget: int | None = None
) -> CostEstimate:
    size = max(2, min(hit_size, n_items))
    one_look = n_items / size if n_items > 1 else 0
    if doubtful is None:
        answers = [ceil(looks * one_look) for looks in LOOKS]
    else:
        answers = [ceil(min(FIRST_CHECK, one_look) + looks * doubtful / size) for looks in LOOKS_IF_DOUBTFUL]
    return CostEstimate(*(count if budget is None else min(count, budget) for count in answers))
