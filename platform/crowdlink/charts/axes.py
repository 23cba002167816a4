"""Scales with round ticks, and the grid that a chart is drawn on."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

from crowdlink.charts.svg import WIDTH, rule, text

Range = tuple[float, float]
HEIGHT = 250
LEFT, RIGHT, TOP, BOTTOM = 54, WIDTH - 16, 10, HEIGHT - 40


@dataclass(frozen=True)
class Scale:
    """Puts the values from `low` to `high` at the pixels from `start` to `end`."""

    low: float
    high: float
    step: float
    start: float
    end: float

    @classmethod
    def around(cls, values: Iterable[float], start: float, end: float, *, whole: bool = False) -> Self:
        """The tightest scale that has round ends and holds the values. With `whole`, ticks are whole numbers."""
        known = list(values) or [0]
        low, high = min(known), max(known)
        if math.isclose(low, high):
            low, high = min(low, 0), max(high, 1)
        power = 10 ** math.floor(math.log10((high - low) / 6))
        step = next(power * times for times in (1, 2, 5, 10) if (high - low) / (power * times) <= 6)
        step = max(step, 1) if whole else step
        return cls(math.floor(low / step + 1e-9) * step, math.ceil(high / step - 1e-9) * step, step, start, end)

    def __call__(self, value: float) -> float:
        return self.start + (value - self.low) / (self.high - self.low) * (self.end - self.start)

    def ticks(self) -> list[float]:
        return [self.low + n * self.step for n in range(round((self.high - self.low) / self.step) + 1)]


def tick_label(value: float) -> str:
    for size, suffix in ((1e6, "M"), (1e3, "k")):
        if abs(value) >= size:
            return f"{value / size:.5g}{suffix}"
    # Adding zero turns a negative zero into a plain one.
    return f"{round(value, 9) + 0.0:g}"


def grid(x: Scale, y: Scale, x_label: str, y_label: str) -> list[str]:
    parts = [rule(LEFT, y(tick), RIGHT, y(tick), opacity=0.15) for tick in y.ticks()]
    parts += [text(tick_label(tick), LEFT - 6, y(tick) + 4, "end") for tick in y.ticks()]
    parts.append(text(y_label, -(TOP + BOTTOM) / 2, 12, transform="rotate(-90)"))
    return parts + bottom_axis(x, BOTTOM, x_label)


def bottom_axis(x: Scale, level: float, label: str) -> list[str]:
    parts = [rule(x.start, level, x.end, level, opacity=0.5), text(label, (x.start + x.end) / 2, level + 35)]
    return parts + [text(tick_label(tick), x(tick), level + 16) for tick in x.ticks()]
