"""A chart of amounts that add up: each bar starts where the one above it ends."""

from collections.abc import Sequence
from itertools import accumulate

from crowdlink.charts.axes import TOP, Scale, bottom_axis
from crowdlink.charts.bars import ROW
from crowdlink.charts.svg import LETTER, WIDTH, colour, document, rule, shape, shortened, text

LONGEST_LABEL = 26
UP, DOWN, TOTAL = colour(2), colour(6), colour(0)


def step_chart(steps: Sequence[tuple[str, float]], *, title: str, total: str, x_label: str = "") -> str:
    """The last bar is the sum, named `total`."""
    ends = list(accumulate((amount for _, amount in steps), initial=0.0))
    bars = [(name, ends[row], ends[row + 1], UP if amount > 0 else DOWN) for row, (name, amount) in enumerate(steps)]
    bars.append((total, 0.0, ends[-1], TOTAL))
    left = 12 + LETTER * min(max(len(name) for name, *_ in bars), LONGEST_LABEL)
    x, bottom = Scale.around(ends, left, WIDTH - 52), TOP + ROW * len(bars)
    parts = [rule(x(tick), TOP, x(tick), bottom, opacity=0.15 if tick else 0.6) for tick in x.ticks()]
    for row, (name, start, end, fill) in enumerate(bars):
        middle, (low, high) = TOP + ROW * (row + 0.5), sorted([x(start), x(end)])
        parts += [
            text(shortened(name, LONGEST_LABEL), left - 8, middle + 4, "end"),
            shape("rect", name, x=low, y=middle - 8, width=max(high - low, 1.0), height=16, rx=2, fill=fill),
            text(f"{end - start:+.2f}", WIDTH - 2, middle + 4, "end"),
        ]
    return document(title, bottom + 40, parts + bottom_axis(x, bottom, x_label))
