"""A project's items, read in batches with no model instance for each."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import polars as pl
from django.db.models import TextField
from django.db.models.functions import Cast

from labeling.hits.kinds import RANKINGS, goal_of
from labeling.maths.arrays import Ints
from labeling.maths.guide import Guide
from labeling.maths.items import KEY_ROLES, Items
from labeling.models import Item, Project
from labeling.tables.candidates import KEYED, as_in_files
from labeling.tables.items import ItemTable, checked_guide
from labeling.tables.roles import Roles
from labeling.tables.table import column_key

BATCH_ITEMS = 5000
ID_SCHEMA = pl.Schema({"id": pl.String(), "block": pl.String()})


def roles_of(project: Project) -> Roles:
    return {column["name"]: column["role"] for column in project.columns}


def guide_of(project: Project, *, strict: bool = True) -> Guide:
    """A type may outlive its column. A rule may not if `strict`, since to pass over it would change the entities."""
    guide, roles = Guide.of(vars(project)), roles_of(project)
    known = set(map(column_key, roles))
    present = guide.renamed(lambda name: name if column_key(name) in known else None)
    return checked_guide(replace(guide, column_types=present.column_types) if strict else present, roles)


def ids_and_blocks(project: Project) -> pl.DataFrame:
    """`id, block`. An item's number is its row."""
    return pl.concat(pl.DataFrame(rows, ID_SCHEMA, orient="row") for rows in _rows(project, "external_id", "block"))


def item_batches(project: Project, columns: list[str] | None = None) -> Iterator[tuple[pl.DataFrame, pl.DataFrame]]:
    """The items' `id, block` and their cells, in the order of their numbers."""
    layout = pl.Struct(dict.fromkeys(columns or roles_of(project) or ["id"], pl.String))
    for rows in _rows(project, "external_id", "block", Cast("data", TextField())):
        batch = pl.DataFrame(rows, {**ID_SCHEMA, "data": pl.String}, orient="row")
        yield batch.drop("data"), batch["data"].str.json_decode(layout).struct.unnest().fill_null("")


def item_table(project: Project, *wanted: str) -> ItemTable:
    """The columns with these roles, or all. An item's number is its row."""
    roles = {name: role for name, role in roles_of(project).items() if role in wanted or not wanted}
    ids, cells = zip(*item_batches(project, list(roles)), strict=True)
    return ItemTable(pl.concat(ids)["id"], pl.concat(cells), roles)


def items_of(project: Project) -> tuple[Items, Ints]:
    """A clustering project's items as the methods see them, and the `Item.number` of each code."""
    guide, roles = guide_of(project), roles_of(project)
    table = item_table(project, "shown", "model", *KEY_ROLES, *(roles[name] for name in guide.ruled))
    table = table.guided(guide.within(table.roles))
    return table.items(), table.ids.arg_sort().to_numpy().astype(np.int64)


def candidates_of(project: Project) -> pl.DataFrame:
    """A ranking project's keyed names. An item's number is its row."""
    return pl.concat(
        pl.DataFrame(dict(zip(KEYED, (ids["block"], ids["id"], *cells), strict=True)))
        for ids, cells in item_batches(project, ["query", "candidate"])
    )


def original_batches(project: Project) -> Iterator[pl.DataFrame]:
    """The table as it was uploaded."""
    if goal_of(project) is RANKINGS:
        yield as_in_files(candidates_of(project))
    elif not project.columns:
        yield ids_and_blocks(project).select("id")
    else:
        yield from (ItemTable(ids["id"], cells, roles_of(project)).original() for ids, cells in item_batches(project))


def _rows(project: Project, *fields: str | Cast) -> Iterator[list[tuple[str, ...]]]:
    """At least one batch. Each is a query of its own, so no transaction stays open between them."""
    for start in range(0, project.item_count or 1, BATCH_ITEMS):
        end = min(start + BATCH_ITEMS, project.item_count)
        items = Item.objects.filter(project=project, number__gte=start, number__lt=end)
        yield list(items.order_by("number").values_list(*fields))
