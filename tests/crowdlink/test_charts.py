from xml.etree import ElementTree

import pytest

from crowdlink.charts import Bar, Dot, bar_chart, histogram, line_chart, scatter
from crowdlink.charts.axes import BOTTOM, LEFT, RIGHT, TOP, Scale, tick_label

ODD = '<script a="1">&\x01'


def elements(svg, name):
    return list(ElementTree.fromstring(svg).iter(f"{{http://www.w3.org/2000/svg}}{name}"))


@pytest.mark.parametrize(
    "svg",
    [
        line_chart({ODD: [(0, 1)], "b": []}, title=ODD, x_label=ODD),
        bar_chart([Bar(ODD, 0.5)], title=ODD),
        histogram([0, 1], [3], title=ODD, mark=(ODD, 0.5)),
        scatter([Dot(0, 0, 1, ODD)], title=ODD),
    ],
    ids=["line", "bar", "histogram", "scatter"],
)
def test_markup_in_a_label_stays_text(svg):
    assert elements(svg, "script") == []
    assert '<script a="1">&' in ElementTree.fromstring(svg).itertext()


def test_a_line_runs_through_its_points_and_leaves_out_missing_ones():
    svg = line_chart({"a": [(0, 0), (1, None), (2, float("nan")), (10, 1)]}, title="")
    assert elements(svg, "polyline")[0].get("points") == f"{LEFT}.0,{BOTTOM}.0 {RIGHT}.0,{TOP}.0"


def test_bars_start_at_zero_and_are_as_long_as_their_values():
    up, down = elements(bar_chart([Bar("a", 0.8, 0.7, 0.9), Bar("b", -0.4)], title=""), "rect")
    assert float(up.get("width")) == pytest.approx(2 * float(down.get("width")), abs=0.02)
    assert float(down.get("x")) + float(down.get("width")) == pytest.approx(float(up.get("x")), abs=0.02)


def test_a_histogram_has_a_bar_for_each_count():
    heights = [float(bar.get("height")) for bar in elements(histogram([0, 1, 2, 3], [4, 0, 2], title=""), "rect")]
    assert heights == [BOTTOM - TOP, 0, (BOTTOM - TOP) / 2]


@pytest.mark.parametrize(
    ("values", "ticks"),
    [
        ([0.83, 1], "0.8 0.85 0.9 0.95 1"),
        ([0, 1_200_000], "0 200k 400k 600k 800k 1M 1.2M"),
        ([-1, 1], "-1 -0.5 0 0.5 1"),
        ([5, 5], "0 1 2 3 4 5"),
        ([], "0 0.2 0.4 0.6 0.8 1"),
    ],
)
def test_ticks_are_round(values, ticks):
    assert " ".join(map(tick_label, Scale.around(values, 0, 100).ticks())) == ticks
