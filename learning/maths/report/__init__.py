"""The report on a run: every method side by side, and nothing scored on what it was fitted to."""

from learning.maths.report.comparison import compare_methods
from learning.maths.report.shape import Report

__all__ = ["Report", "compare_methods"]
