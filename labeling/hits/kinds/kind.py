"""What a kind of task provides, and the parts of an answer that kinds share."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from labeling.errors import InputError
from labeling.hits.kinds.goals import Goal
from labeling.models import Assignment, Project


@dataclass(frozen=True)
class Kind:
    goal: Goal
    # The project's settings that this kind has and others lack.
    settings: tuple[str, ...]
    question: str
    # How to use the page, a sentence or two for each step.
    guide: tuple[str, ...]
    first_step: Callable[[Project], str]
    # From a submission, the keys in the order shown, and the step, to lists that run parallel to the keys.
    read: Callable[[dict[str, Any], list[str], str], dict[str, Any]]
    most_candidates: int | None = None
    # Each rating and its label, from left to right.
    scale: dict[int, str] | None = None


def item_keys(project: Project, assignment: Assignment) -> list[str]:
    """A key for each place in the order shown. It says nothing of the item, and fits no other assignment."""
    return [
        hashlib.blake2s(f"{project.key} {assignment.pk} {place}".encode(), digest_size=5).hexdigest()
        for place in range(len(assignment.shown))
    ]


def list_in(value: object, name: str) -> list[Any]:
    if not isinstance(value, list):
        raise InputError(f"The answer needs `{name}`, as a list.")
    return value


def in_order_shown(given: list[tuple[Any, Any]], keys: list[str], name: str) -> list[Any]:
    """The values of (key, value) pairs that must name each of the HIT's items exactly once."""
    values: dict[str, Any] = {}
    for key, value in given:
        if key not in keys:
            raise InputError(f"In `{name}`, {str(key)[:40]!r} is not an item of this HIT.")
        if key in values:
            raise InputError(f"In `{name}`, the item {key!r} is repeated.")
        values[key] = value
    if missing := [key for key in keys if key not in values]:
        raise InputError(f"The answer is incomplete: `{name}` leaves out {', '.join(missing)}.")
    return [values[key] for key in keys]


def read_ranks(payload: dict[str, Any], keys: list[str]) -> list[int]:
    ranking = list_in(payload.get("ranking"), "ranking")
    return in_order_shown([(key, rank) for rank, key in enumerate(ranking, 1)], keys, "ranking")
