"""One answer against the expected one."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import TypeVar

from labeling.errors import InputError

T = TypeVar("T")

PASS_MARK = 0.7


@dataclass(frozen=True)
class Grade:
    score: float
    """From 0 to 1. Guessing gets about a half."""

    @property
    def passed(self) -> bool:
        return self.score >= PASS_MARK


def grade_grouping(given: Sequence[Hashable | None], expected: Sequence[Hashable | None]) -> Grade:
    """The mean of two shares: matches kept together, and other pairs kept apart. Group names do not matter.

    Lumping or splitting everything gets a half, and so does a pair with a "can't tell" (None) in it.
    """
    credit: dict[bool, list[float]] = {}
    for (one, true_one), (other, true_other) in combinations(_with_expected(given, expected), 2):
        same = true_one == true_other
        credit.setdefault(same, []).append(0.5 if one is None or other is None else (one == other) == same)
    return Grade(_mean([_mean(marks) for marks in credit.values()]))


def grade_ranking(given: Sequence[float | None], expected: Sequence[float | None]) -> Grade:
    """The share of pairs in the expected order, of those that have one. A tie or a missing rank gets a half."""
    marks = [
        0.5 if one is None or other is None or one == other else (one < other) == (true_one < true_other)
        for (one, true_one), (other, true_other) in combinations(_with_expected(given, expected), 2)
        if true_one != true_other
    ]
    return Grade(_mean(marks))


def _with_expected(given: Sequence[T | None], expected: Sequence[T | None]) -> list[tuple[T | None, T]]:
    if len(given) != len(expected):
        raise InputError(f"The answer has {len(given)} entries, but {len(expected)} are expected.")
    return [(answer, truth) for answer, truth in zip(given, expected, strict=True) if truth is not None]


def _mean(marks: Sequence[float]) -> float:
    """With nothing to get wrong, full marks."""
    return sum(marks) / len(marks) if marks else 1.0
