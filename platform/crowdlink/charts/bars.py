"""Charts of bars: values with their intervals, and histograms."""

from collections.abc import Sequence
from typing import NamedTuple

from crowdlink.charts.axes import BOTTOM, HEIGHT, LEFT, RIGHT, TOP, Range, Scale, bottom_axis, grid
from crowdlink.charts.svg import LETTER, WIDTH, colour, document, rule, shape, shortened, text

ROW = 26
LONGEST_LABEL = 24


class Bar(NamedTuple):
    label: str
    value: float
    low: float | None = None
    high: float | None = None


def bar_chart(bars: Sequence[Bar], *, title: str, x_label: str = "", x_range: Range | None = None) -> str:
    """Bars across from zero, each with its value and, where it has one, its interval."""
    labels = [shortened(bar.label, LONGEST_LABEL) for bar in bars]
    ends = [end for bar in bars for end in (bar.value, bar.low, bar.high) if end is not None]
    left = 12 + LETTER * max(map(len, labels), default=0)
    x = Scale.around([0, *(x_range or ()), *ends], left, WIDTH - 48)
    bottom = TOP + ROW * len(bars)
    parts = [rule(x(tick), TOP, x(tick), bottom, opacity=0.15) for tick in x.ticks()]
    for row, (bar, label) in enumerate(zip(bars, labels, strict=True)):
        middle = TOP + ROW * (row + 0.5)
        start, end = sorted([x(0), x(bar.value)])
        parts += [
            text(label, left - 8, middle + 4, "end"),
            shape("rect", bar.label, x=start, y=middle - 8, width=end - start, height=16, rx=2, fill=colour(0)),
            text(f"{bar.value:.3f}", WIDTH - 2, middle + 4, "end"),
        ]
        if bar.low is not None and bar.high is not None:
            parts.append(rule(x(bar.low), middle, x(bar.high), middle, stroke_width=1.5))
            parts += [rule(x(tip), middle - 4, x(tip), middle + 4, stroke_width=1.5) for tip in (bar.low, bar.high)]
    return document(title, bottom + 40, parts + bottom_axis(x, bottom, x_label))


def histogram(
    edges: Sequence[float],
    counts: Sequence[float],
    *,
    title: str,
    x_label: str = "",
    y_label: str = "",
    mark: tuple[str, float] | None = None,
) -> str:
    """One count between each two edges. `mark` is a named upright line, for a value to compare with."""
    x = Scale.around([*edges, *(mark[1:] if mark else ())], LEFT, RIGHT)
    y = Scale.around([0, *counts], BOTTOM, TOP + (16 if mark else 0), whole=True)
    parts = grid(x, y, x_label, y_label)
    for low, high, count in zip(edges, edges[1:], counts, strict=False):
        size = {"width": max(x(high) - x(low) - 1, 0.5), "height": BOTTOM - y(count)}
        tip = f"{low:,.3g} to {high:,.3g}: {count:,.0f}"
        parts.append(shape("rect", tip, x=x(low) + 0.5, y=y(count), fill=colour(0), **size))
    if mark:
        name, place = mark[0], x(mark[1])
        side, gap = ("end", -5) if place > WIDTH / 2 else ("start", 5)
        parts += [rule(place, TOP, place, BOTTOM, stroke_dasharray="4 3"), text(name, place + gap, TOP + 9, side)]
    return document(title, HEIGHT, parts)
