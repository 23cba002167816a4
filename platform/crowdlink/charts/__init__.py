"""Small charts as SVG text. Each can stand in a page, where it takes the text's colour, or be saved as a file."""

from crowdlink.charts.bars import Bar, bar_chart, histogram
from crowdlink.charts.points import Dot, line_chart, scatter
from crowdlink.charts.steps import step_chart

__all__ = ["Bar", "Dot", "bar_chart", "histogram", "line_chart", "scatter", "step_chart"]
