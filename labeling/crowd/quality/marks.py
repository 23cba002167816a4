"""The marks of stored answers to HITs whose answer is known."""

from collections.abc import Iterable

from labeling.maths import marking
from labeling.models import Assignment, Hit


def places_of(hit: Hit) -> dict[int, int]:
    """Each known item's group or rank, from 1."""
    return {item: place for place, items in enumerate(hit.truth or [], 1) for item in items}


def marks_of(assignment: Assignment) -> marking.Marks:
    """A skip leaves every pair open."""
    answer, expected = assignment.answer or {}, places_of(assignment.hit)
    values = answer.get("groups") or answer.get("ranks") or [-rating for rating in answer.get("ratings", [])]
    given = dict(zip(assignment.shown, values, strict=False))
    mark = marking.mark_grouping if assignment.hit.step == Hit.Step.GROUP else marking.mark_ranking
    return mark([given.get(item) for item in expected], list(expected.values()))


def score_of(assignments: Iterable[Assignment]) -> float:
    return marking.score(sum(map(marks_of, assignments), marking.Marks()))
