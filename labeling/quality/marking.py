"""Comparing an answer with a HIT's known one, pair by pair."""

from collections import Counter
from collections.abc import Iterable
from itertools import combinations

from labeling.models import Assignment

SAME, DIFFERENT, ORDERED = "same", "different", "ordered"


def marks(assignment: Assignment) -> Counter[tuple[str, float]]:
    """How many pairs of each sort were right (1), wrong (0), or left open by "can't tell" or a tie (0.5)."""
    answer = assignment.answer or {}
    place = {item: index for index, items in enumerate(assignment.hit.truth or []) for item in items}
    values = answer.get("groups") or answer.get("ranks") or [-rating for rating in answer.get("ratings", [])]
    given = dict(zip(assignment.shown, values, strict=False))
    found: Counter[tuple[str, float]] = Counter()
    for first, second in combinations(place, 2):
        one, other, together = given.get(first), given.get(second), place[first] == place[second]
        undecided = one is None or other is None
        if assignment.hit.step == assignment.hit.Step.GROUP:
            found[SAME if together else DIFFERENT, 0.5 if undecided else (one == other) == together] += 1
        elif not together:
            found[ORDERED, 0.5 if one is None or other is None or one == other else one < other] += 1
    return found


def score(assignments: Iterable[Assignment]) -> float:
    """1 is perfect. Each sort of pair weighs the same, so guessing, skipping, lumping or splitting all get 0.5."""
    found = sum(map(marks, assignments), Counter())
    pairs: Counter[str] = Counter()
    points: dict[str, float] = {}
    for (sort, mark), count in found.items():
        pairs[sort] += count
        points[sort] = points.get(sort, 0) + mark * count
    return sum(points[sort] / pairs[sort] for sort in pairs) / len(pairs) if pairs else 0.5
