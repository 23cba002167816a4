"""How far ahead of the answers the adaptive design plans. A HIT that is planned early rests on less knowledge."""

from collections.abc import Sequence

LEAST_ROOM, MOST_ROOM = 2, 5_000
ANSWERS_PER_PLACE = 20
"""The more answers there are, the less one more changes, so a round grows by a HIT for this many."""


def room_for(answers: int, workers: int) -> int:
    """The most HITs that may wait for a worker: one for each who is active, and more as the answers grow."""
    return min(max(LEAST_ROOM, workers) + answers // ANSWERS_PER_PLACE, MOST_ROOM)


def answers_until_next(room: int) -> int:
    """After how many answers a round is replaced, so that the next is there before it runs out."""
    return max(1, room // 4)


def without_repeats(new: Sequence[Sequence[int]], taken: Sequence[Sequence[int]]) -> list[int]:
    """The places of the new HITs that stay, if these were handed out while they were being planned.

    Each stands in for the new HIT that is most like it, or else for the least useful. So a slow planner neither asks
    twice nor gets further ahead of the answers than a fast one.
    """
    left = {place: set(new[place]) for place in reversed(range(len(new)))}
    for hit in taken[: len(new)]:
        del left[max(left, key=lambda place: len(left[place].intersection(hit)))]
    return sorted(left)
