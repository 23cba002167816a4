"""The report on a run: every method side by side, and nothing scored on what it was fitted to."""

from learning.engine.report.comparison import compare_methods
from learning.engine.report.shape import Report

__all__ = ["Report", "compare_methods"]
