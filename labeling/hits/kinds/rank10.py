"""Rate each candidate, then correct the order that the ratings give (Asarina and Simek 2013, Figure 2)."""

from typing import Any

from labeling.errors import InputError
from labeling.hits.kinds.goals import RANKINGS
from labeling.hits.kinds.kind import Kind, in_order_shown, read_ranks
from labeling.models import Hit, Project


def first_step(project: Project) -> str:
    return Hit.Step.RATE if project.first_order == Project.FirstOrder.CROWD else Hit.Step.RATE_AND_ORDER


def read(payload: dict[str, Any], keys: list[str], step: str) -> dict[str, Any]:
    answer = {}
    if step != Hit.Step.ORDER:
        answer["ratings"] = _read_ratings(payload.get("ratings"), keys)
    if step != Hit.Step.RATE:
        answer["ranks"] = read_ranks(payload, keys)
    return answer


def _read_ratings(ratings: object, keys: list[str]) -> list[int]:
    if not isinstance(ratings, dict):
        raise InputError("The answer needs `ratings`, as an object from each item's key to a number.")
    if not all(type(rating) is int and 1 <= rating <= 5 for rating in ratings.values()):
        raise InputError("A rating is a whole number from 1 (very unlikely) to 5 (very likely).")
    return in_order_shown(list(ratings.items()), keys, "ratings")


KIND = Kind(
    goal=RANKINGS,
    settings=("first_order",),
    question="How likely is each name to refer to the same person?",
    guide=(
        "Each task shows one thing to match, and up to ten candidates.",
        "When you see a scale, rate every candidate, from very likely to very unlikely.",
        "When you see a numbered list, drag the candidates into order, with the best match on top.",
    ),
    scale={5: "Very likely", 4: "Likely", 3: "Possible", 2: "Unlikely", 1: "Very unlikely"},
    first_step=first_step,
    read=read,
    most_candidates=10,
)
