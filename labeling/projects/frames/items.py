"""A project's items, read in batches with no model instance for each."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np
import polars as pl
from django.db import transaction
from django.db.models import TextField
from django.db.models.functions import Cast

from labeling.contents.candidates import KEYED, as_in_files
from labeling.contents.items import ItemTable, checked_guide
from labeling.contents.joins import target_of
from labeling.contents.origins import Layout, Origin
from labeling.contents.roles import Roles, column_with
from labeling.contents.roster import Roster
from labeling.errors import ConflictError
from labeling.hits.kinds import RANKINGS, goal_of
from labeling.maths.arrays import Ints
from labeling.maths.guide import Guide
from labeling.maths.items import KEY_ROLES, Items
from labeling.models import Item, Project
from labeling.runtime import storage
from labeling.runtime.jobs.queue import FETCH_JOB
from labeling.tables.table import column_key

BATCH_ITEMS = 5000
KEY_FIELDS = ("number", "external_id", "block", "origin", "gone")
KEY_SCHEMA = pl.Schema(
    {"number": pl.UInt32(), "id": pl.String(), "block": pl.String(), "origin": pl.Int32(), "gone": pl.Boolean()}
)
COPY, COPIED_FROM, _CELL = "copy of the items", 20_000, "cell {}"
FIRST_SOURCE = "first"
"""What the items are called that came in a file with no name, or before files had names."""


def roles_of(project: Project) -> Roles:
    return {column["name"]: column["role"] for column in project.columns}


def guide_of(project: Project, *, strict: bool = True) -> Guide:
    """A type may outlive its column. A rule may not if `strict`, since to pass over it would change the entities."""
    guide, roles = Guide.of(vars(project)), roles_of(project)
    known = set(map(column_key, roles))
    present = guide.renamed(lambda name: name if column_key(name) in known else None)
    return checked_guide(replace(guide, column_types=present.column_types) if strict else present, roles)


def layout_of(project: Project) -> Layout:
    roles, origins = roles_of(project), tuple(Origin(**origin) for origin in project.origins)
    return Layout(roles, origins or ((Origin(FIRST_SOURCE, column_with(roles, "id"), list(roles)),) if roles else ()))


def ids_and_blocks(project: Project, *, with_gone: bool = False) -> pl.DataFrame:
    """`number, id, block, origin, gone`, in the order of the numbers. The `id` is the key."""
    copy = _copy(project, [])
    rest = (pl.DataFrame(rows, KEY_SCHEMA, orient="row") for rows in _rows(project, copy.height, *KEY_FIELDS))
    keys = pl.concat([copy, *rest])
    return keys if with_gone else keys.filter(~pl.col("gone"))


def item_batches(
    project: Project, columns: list[str] | None = None, *, with_gone: bool = False, first: int = 0
) -> Iterator[tuple[pl.DataFrame, pl.DataFrame]]:
    """The items' keys and their cells, in the order of their numbers from `first` on."""
    layout = pl.Struct(dict.fromkeys(columns or roles_of(project) or ["id"], pl.String))
    for rows in _rows(project, first, *KEY_FIELDS, Cast("data", TextField())):
        batch = pl.DataFrame(rows, {**KEY_SCHEMA, "data": pl.String}, orient="row")
        batch = batch if with_gone else batch.filter(~pl.col("gone"))
        yield batch.drop("data"), batch["data"].str.json_decode(layout).struct.unnest().fill_null("")


def keep_copy(project: Project) -> None:
    """Store a large table's items as one file too. Until one is edited, only those added later are read row by row."""
    files = storage.kept_files(project, COPY)
    if project.item_count < COPIED_FROM or project.jobs.filter(kind=FETCH_JOB).exists():
        return
    if _copy(project, []).height > project.item_count - max(COPIED_FROM, project.item_count // 20):
        return
    keys, table = keyed_table(project, with_gone=True)
    file = storage.store_frame(project, COPY, keys.hstack(table.cells.rename(_CELL.format)), str(project.edition))
    with transaction.atomic():
        # An item may have been erased meanwhile, and then nothing may hold it.
        if Project.objects.select_for_update(no_key=True).filter(pk=project.pk, edition=project.edition).first():
            files.exclude(pk=file.pk).delete()
            storage.keep(file)
        else:
            file.delete()


def keyed_table(project: Project, *wanted: str, with_gone: bool = False) -> tuple[pl.DataFrame, ItemTable]:
    """The items' keys, and row for row the columns with these roles, or all."""
    every = roles_of(project)
    roles = {name: role for name, role in every.items() if every.get(target_of(role), role) in wanted or not wanted}
    if not roles:
        keys = ids_and_blocks(project, with_gone=with_gone)
        return keys, _table(project, keys, pl.DataFrame(), roles)
    copy = _copy(project, list(roles))
    rest = item_batches(project, list(roles), with_gone=with_gone, first=copy.height)
    copy = copy if with_gone else copy.filter(~pl.col("gone"))
    copied = copy.select(KEY_SCHEMA.names()), pl.DataFrame({name: copy[_CELL.format(name)] for name in roles})
    keys, cells = map(pl.concat, zip(copied, *rest, strict=True))
    return keys, _table(project, keys, cells, roles)


def item_table(project: Project, *wanted: str) -> ItemTable:
    return keyed_table(project, *wanted)[1]


def table_of(project: Project, items: Sequence[Item]) -> ItemTable:
    """A few items, in the order given."""
    keys = pl.DataFrame([[getattr(item, name) for name in KEY_FIELDS] for item in items], KEY_SCHEMA, orient="row")
    roles = roles_of(project)
    cells = pl.DataFrame(pl.Series(name, [item.data.get(name) or "" for item in items], pl.String) for name in roles)
    return _table(project, keys, cells, roles)


def roster_of(project: Project) -> Roster:
    return item_table(project, "source").roster


def items_of(project: Project) -> tuple[Items, Ints]:
    """A clustering project's items as the methods see them, and the `Item.number` of each code."""
    guide, roles = guide_of(project), roles_of(project)
    keys, table = keyed_table(project, "shown", "model", *KEY_ROLES, *(roles[name] for name in guide.ruled))
    table = table.guided(guide.within(table.roles))
    return table.items(), keys["number"].gather(table.ids.arg_sort()).to_numpy().astype(np.int64)


def candidates_of(project: Project) -> pl.DataFrame:
    """A ranking project's keyed names. An item's number is its row."""
    return pl.concat(
        pl.DataFrame(dict(zip(KEYED, (keys["block"], keys["id"], *cells), strict=True)))
        for keys, cells in item_batches(project, ["query", "candidate"])
    )


def table_batches(project: Project) -> Iterator[ItemTable]:
    return (_table(project, keys, cells, roles_of(project)) for keys, cells in item_batches(project))


def original_batches(project: Project) -> Iterator[pl.DataFrame]:
    """The table as it was uploaded."""
    if goal_of(project) is RANKINGS:
        yield as_in_files(candidates_of(project))
    elif not project.columns:
        yield ids_and_blocks(project).select("id")
    else:
        yield from (table.original() for table in table_batches(project))


def _table(project: Project, keys: pl.DataFrame, cells: pl.DataFrame, roles: Roles) -> ItemTable:
    return ItemTable(keys["id"], cells, roles, origins=layout_of(project).origins, places=keys["origin"])


def _copy(project: Project, columns: list[str]) -> pl.DataFrame:
    """The keys and these columns of the first items, as `keep_copy` stored them. No rows if that is out of date."""
    schema = KEY_SCHEMA | dict.fromkeys(map(_CELL.format, columns), pl.String())
    files = storage.kept_files(project, COPY).filter(name=str(project.edition))
    if project.item_count >= COPIED_FROM and (file := files.last()):
        # A job may replace the file while it is being read.
        with suppress(ConflictError):
            stored = pl.scan_parquet(storage.read(file)).head(project.item_count)
            have = stored.collect_schema()
            return stored.select(name if name in have else pl.lit("").alias(name) for name in schema).collect()
    return pl.DataFrame(schema=schema)


def _rows(project: Project, first: int, *fields: str | Cast) -> Iterator[list[tuple[str, ...]]]:
    """At least one batch. Each is a query of its own, so no transaction stays open between them."""
    for start in range(first, project.item_count or 1, BATCH_ITEMS):
        end = min(start + BATCH_ITEMS, project.item_count)
        items = Item.objects.filter(project=project, number__gte=start, number__lt=end)
        yield list(items.order_by("number").values_list(*fields))
