"""Why the latest model takes some of a project's items to be the same, or not."""

import polars as pl

from labeling.exports.items import roles_of
from labeling.maths.arrays import Pairs
from labeling.models import Item, Project
from labeling.tables.items import ItemTable
from learning.trained import loaded_model, trained_model


def reasons_for(project: Project, numbers: list[int]) -> dict[int, list[tuple[str, float]]]:
    """For each item but the first, what speaks for (above zero) and against its matching the first."""
    rows = list(Item.numbered(project, numbers).order_by("number"))
    if len(rows) < len(numbers) or len(rows) < 2:
        return {}
    roles = roles_of(project)
    cells = pl.DataFrame({name: [row.data.get(name) or "" for row in rows] for name in roles})
    # Items are sorted by id, and these ids keep them in the order of their numbers.
    items = ItemTable(pl.Series([f"{row.number:010}" for row in rows]), cells, roles).items()
    first = [row.number for row in rows].index(numbers[0])
    others = [code for code in range(len(rows)) if code != first]
    reasons = loaded_model(trained_model(project)).explain(items, Pairs.of([first] * len(others), others))
    return {rows[code].number: list(found) for code, found in zip(others, reasons, strict=True)}
