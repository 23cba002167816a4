"""Marking an answer against the expected one, pair by pair."""

from collections import Counter
from collections.abc import Hashable, Sequence
from itertools import combinations

SAME, DIFFERENT, ORDERED = "same", "different", "ordered"
WRONG, OPEN, RIGHT = 0.0, 0.5, 1.0

# How many pairs of each sort got each mark. Those of several answers can be added.
Marks = Counter[tuple[str, float]]


def mark_grouping(given: Sequence[Hashable | None], expected: Sequence[Hashable]) -> Marks:
    """Group names do not matter. A pair with a "can't tell" (None) in it is open."""
    marks = Marks()
    for (one, true_one), (other, true_other) in combinations(zip(given, expected, strict=True), 2):
        same = true_one == true_other
        marks[SAME if same else DIFFERENT, OPEN if one is None or other is None else (one == other) == same] += 1
    return marks


def mark_ranking(given: Sequence[float | None], expected: Sequence[float]) -> Marks:
    """Pairs that are expected to tie are left out. A pair that the answer ties, or does not rank, is open."""
    marks = Marks()
    for (one, true_one), (other, true_other) in combinations(zip(given, expected, strict=True), 2):
        if true_one != true_other:
            better = true_one < true_other
            marks[ORDERED, OPEN if one is None or other is None or one == other else (one < other) == better] += 1
    return marks


def score(marks: Marks) -> float:
    """1 is perfect. Each sort of pair weighs the same, so guessing, lumping and splitting all get a half."""
    sorts = sorted({sort for sort, _ in marks})
    counts = [[marks[sort, mark] for mark in (WRONG, OPEN, RIGHT)] for sort in sorts]
    shares = [(OPEN * left_open + right) / (wrong + left_open + right) for wrong, left_open, right in counts]
    return sum(shares) / len(shares) if shares else RIGHT
