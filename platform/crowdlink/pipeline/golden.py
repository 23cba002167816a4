"""One entity's golden record, as its page and REST show it."""

from dataclasses import dataclass

import polars as pl

from aggregation.models import Entity
from labeling.models import Item, Project
from labeling.projects.frames.items import table_of
from labeling.projects.golden import overrules_of, rules_of
from labeling.projects.naming import name_of

MOST_CHOICES = 20


@dataclass(frozen=True)
class GoldenValue:
    column: str
    value: str
    id: str
    """Of the item that the value came from. Blank for one that a reviewer typed."""
    source: str
    overruled: bool
    choices: list[str]
    """The values that the entity's items have, the commonest first."""


def golden_record(project: Project, entity: Entity) -> list[GoldenValue]:
    # Imported here, since it brings SciPy, which slows the web server's start.
    from learning.maths.golden import golden_values

    items = list(Item.numbered(project, entity.items).filter(gone=False).order_by("number"))
    if not items:
        return []
    table = table_of(project, items)
    members = pl.DataFrame({"id": table.ids, "entity": 1, "canonical": [i.number == entity.items[0] for i in items]})
    record = []
    for column, found in golden_values(table, members, rules_of(project), overrules_of(project, items))[1].items():
        value, row, overruled = found.row(0)
        cells = table.joined[column].str.strip_chars().alias("cell")
        choices = cells.filter(cells != "").value_counts().sort("count", "cell", descending=[True, False])["cell"]
        name = ("", "") if row is None else name_of(project, items[row])
        record.append(GoldenValue(column, value, *name, overruled, choices.head(MOST_CHOICES).to_list()))
    return record
