"""Put the items that are the same thing into one group (Wang et al. 2014)."""

from typing import Any

from labeling.hits.kinds.goals import ENTITIES
from labeling.hits.kinds.kind import Kind, in_order_shown, list_in
from labeling.models import Hit


def read(payload: dict[str, Any], keys: list[str], step: str) -> dict[str, Any]:
    unsure = list_in(payload.get("unsure") or [], "unsure")
    groups = [list_in(group, "each of the groups") for group in list_in(payload.get("groups"), "groups")]
    grouped = [(key, number) for number, group in enumerate(filter(None, groups), 1) for key in group]
    return {"groups": in_order_shown([*grouped, *((key, None) for key in unsure)], keys, "groups")}


KIND = Kind(
    goal=ENTITIES,
    settings=("hit_size", "hits_per_item"),
    question="Which of these are the same? Give them the same group number.",
    guide=(
        "Each task shows a few cards. Decide which of them are about the very same person, place or thing.",
        "Give those cards the same group number. A card that matches no other gets a group of its own.",
        "Choose “Can't tell” when a card says too little. That helps more than a guess.",
    ),
    first_step=lambda project: Hit.Step.GROUP,
    read=read,
)
