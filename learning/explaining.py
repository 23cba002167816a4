"""Why the latest model takes some of a project's items to be the same, or not."""

from dataclasses import replace
from math import tanh

import polars as pl

from labeling.maths.arrays import Pairs
from labeling.models import Item, Project
from labeling.projects.frames.items import table_of
from learning.trained import loaded_model, trained_model

# A web page is judged beside others about the same name, so some of those are read too.
NEIGHBOURS = 30


def reasons_for(project: Project, numbers: list[int]) -> dict[int, list[tuple[str, float]]]:
    """For each item but the first, what speaks for (above zero) and against its matching the first."""
    asked = {item.number: item for item in Item.numbered(project, numbers)}
    if len(asked) < max(len(numbers), 2):
        return {}
    first, others = asked[numbers[0]], sorted(numbers[1:])
    start = max(first.number - NEIGHBOURS // 2, 0)
    near = Item.numbered(project, range(start, start + NEIGHBOURS)).filter(block=first.block).exclude(number__in=asked)
    rows = [first, *(asked[number] for number in others), *near.order_by("number")]
    # Items are sorted by id, and these ids keep them in this order.
    items = replace(table_of(project, rows), ids=pl.Series([f"{place:06}" for place in range(len(rows))])).items()
    pairs = Pairs.of([0] * len(others), range(1, len(others) + 1))
    reasons = loaded_model(trained_model(project)).explain(items, pairs)
    return {number: list(found) for number, found in zip(others, reasons, strict=True)}


def chance_of(reasons: list[tuple[str, float]]) -> float:
    """The probability that the reasons add up to."""
    return (1 + tanh(sum(weight for _, weight in reasons) / 2)) / 2
