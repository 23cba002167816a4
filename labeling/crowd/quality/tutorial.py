"""What a worker is told about the HITs before the work. Of a gold HIT they are told nothing."""

from dataclasses import dataclass

from labeling.crowd.quality.marks import marks_of, places_of
from labeling.maths.marking import DIFFERENT, OPEN, ORDERED, RIGHT, SAME, WRONG
from labeling.models import Assignment, Hit


@dataclass(frozen=True)
class Feedback:
    correct: bool
    message: str
    # The right answer in the stored form: "groups" or "ranks", parallel to the order shown.
    expected: dict[str, list[int]]


def stage_of(assignment: Assignment) -> str:
    """The purpose of a tutorial or qualification HIT, and blank for the rest."""
    return assignment.hit.purpose if assignment.hit.purpose in Hit.WARM_UPS else ""


def feedback(assignment: Assignment) -> Feedback | None:
    """For a tutorial HIT that has been answered."""
    hit = assignment.hit
    if hit.purpose != Hit.Purpose.TUTORIAL or hit.truth is None:
        return None
    assignment.refresh_from_db(fields=["answer"])
    if assignment.answer is None:
        return None
    place = places_of(hit)
    expected = {"groups" if hit.step == Hit.Step.GROUP else "ranks": [place[item] for item in assignment.shown]}
    faults = _faults(assignment)
    return Feedback(not faults, " ".join(faults) or "That is right.", expected)


def _faults(assignment: Assignment) -> list[str]:
    marks, is_rating = marks_of(assignment), assignment.hit.step == Hit.Step.RATE
    found = {
        "Some items that are the same were in different groups.": marks[SAME, WRONG],
        "Some items that are different were in one group.": marks[DIFFERENT, WRONG],
        "Each of these items can be placed.": marks[SAME, OPEN] + marks[DIFFERENT, OPEN],
        f"A weaker match {'was rated' if is_rating else 'stood'} above a better one.": marks[ORDERED, WRONG],
        # Ten candidates cannot all have different ratings, but they should not all have the same.
        "Some of these match better than others.": marks[ORDERED, OPEN] and not marks[ORDERED, RIGHT],
    }
    return [sentence for sentence, count in found.items() if count]
