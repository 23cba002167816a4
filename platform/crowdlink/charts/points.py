"""Charts of points: lines, and a scatter map."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from crowdlink.charts.axes import BOTTOM, HEIGHT, LEFT, RIGHT, TOP, Range, Scale, grid
from crowdlink.charts.svg import GREY, LETTER, WIDTH, colour, document, shape, shortened, text

MOST_MARKED_POINTS = 25


class Dot(NamedTuple):
    x: float
    y: float
    # Dots of one group share a colour. Those of no group are grey.
    group: int | None = None
    label: str = ""


def line_chart(
    series: Mapping[str, Iterable[Sequence[float | None]]],
    *,
    title: str,
    x_label: str = "",
    y_label: str = "",
    x_range: Range | None = None,
    y_range: Range | None = None,
) -> str:
    """A line through each series' (x, y) points, without those that are missing. The axes hold the given ranges."""
    lines = {name: _known(points) for name, points in series.items()}
    xs = [*(x_range or ()), *(x for points in lines.values() for x, _ in points)]
    ys = [*(y_range or ()), *(y for points in lines.values() for _, y in points)]
    x, y = Scale.around(xs, LEFT, RIGHT), Scale.around(ys, BOTTOM, TOP)
    parts = grid(x, y, x_label, y_label)
    for number, (name, points) in enumerate(lines.items()):
        path = " ".join(f"{x(a):.1f},{y(b):.1f}" for a, b in points)
        stroke = {"stroke": colour(number), "stroke_width": 2, "stroke_linejoin": "round"}
        parts.append(shape("polyline", name, points=path, fill="none", **stroke))
        if len(points) <= (MOST_MARKED_POINTS if len(lines) <= 2 else 1):
            parts += [
                shape("circle", f"{a:,g}: {b:,.4g}", cx=x(a), cy=y(b), r=3, fill=colour(number)) for a, b in points
            ]
    legend, height = _legend(list(lines)) if len(lines) > 1 else ([], HEIGHT)
    return document(title, height, parts + legend)


def scatter(dots: Sequence[Dot], *, title: str) -> str:
    """A map, on which only nearness means anything, so it has no axes."""
    height = 300
    x = _stretch([dot.x for dot in dots], 10, WIDTH - 10)
    y = _stretch([dot.y for dot in dots], height - 10, 10)
    radius = 4.5 if len(dots) < 200 else 3
    fills = (GREY if dot.group is None else colour(dot.group) for dot in dots)
    circles = (
        shape("circle", dot.label, cx=x(dot.x), cy=y(dot.y), r=radius, fill=fill, opacity=0.8)
        for dot, fill in zip(dots, fills, strict=True)
    )
    return document(title, height, circles)


def _stretch(values: list[float], start: float, end: float) -> Scale:
    low, high = min(values, default=0), max(values, default=0)
    return Scale(low, high, 1, start, end) if high > low else Scale(low - 1, low + 1, 1, start, end)


def _known(points: Iterable[Sequence[float | None]]) -> list[tuple[float, float]]:
    return [(x, y) for x, y in points if x is not None and y is not None and math.isfinite(x + y)]


def _legend(names: list[str]) -> tuple[list[str], int]:
    parts = []
    x, y = float(LEFT), HEIGHT + 14
    for number, name in enumerate(shortened(name, 50) for name in names):
        width = 30 + LETTER * len(name)
        if x > LEFT and x + width > WIDTH:
            x, y = LEFT, y + 18
        parts += [shape("rect", x=x, y=y - 6, width=12, height=4, fill=colour(number)), text(name, x + 16, y, "start")]
        x += width
    return parts, y + 6
