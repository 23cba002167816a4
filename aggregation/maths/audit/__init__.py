"""Measuring a clustering by a sample that is drawn with known chances, and judged afresh."""
