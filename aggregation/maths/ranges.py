"""A figure that is known only roughly."""

from dataclasses import dataclass
from math import ceil, floor
from typing import Self

import numpy as np

from labeling.maths.arrays import Floats

NOT_CHECKED = "not checked yet"
LEVEL = 0.9
"""How often a range is meant to hold the truth."""


@dataclass(frozen=True)
class Range:
    low: float
    middle: float
    high: float

    @classmethod
    def of(cls, draws: Floats, middle: float | None = None) -> Self:
        """The central part of what the figure may be. It is stretched to hold `middle`, if that is given."""
        low, median, high = map(float, np.quantile(draws, [(1 - LEVEL) / 2, 0.5, (1 + LEVEL) / 2]))
        middle = median if middle is None else float(middle)
        return cls(round(min(low, middle), 4), round(middle, 4), round(max(high, middle), 4))

    def __str__(self) -> str:
        """Rounded outwards, so that it claims no more than is known."""
        low, high = floor(round(self.low * 100, 6)) / 100, ceil(round(self.high * 100, 6)) / 100
        return f"{low:.2f}" if low == high else f"{low:.2f} to {high:.2f}"
