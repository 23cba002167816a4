"""A project's items, read in batches with no model instance for each."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np
import polars as pl
from django.db import transaction
from django.db.models import QuerySet, TextField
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
from labeling.models import Item, Project, StoredFile
from labeling.runtime import storage
from labeling.runtime.jobs.queue import FETCH_JOB
from labeling.tables.table import column_key

BATCH_ITEMS = 5000
KEY_FIELDS = ("number", "external_id", "block", "origin", "gone")
KEY_SCHEMA = pl.Schema(
    {"number": pl.UInt32(), "id": pl.String(), "block": pl.String(), "origin": pl.Int32(), "gone": pl.Boolean()}
)
COPY, EDITS, COPIED_FROM, _CELL = "copy of the items", "edits since the copy", 20_000, "cell {}"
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
    rest = (_read(items, [])[0] for items in _in_batches(project, copy.height))
    keys = pl.concat([copy, *rest])
    return keys if with_gone else keys.filter(~pl.col("gone"))


def item_batches(
    project: Project, columns: list[str] | None = None, *, with_gone: bool = False, first: int = 0
) -> Iterator[tuple[pl.DataFrame, pl.DataFrame]]:
    """The items' keys and their cells, in the order of their numbers from `first` on."""
    for items in _in_batches(project, first):
        yield _read(items if with_gone else items.filter(gone=False), columns or list(roles_of(project)) or ["id"])


def numbered_cells(project: Project, numbers: pl.Series) -> pl.DataFrame:
    """The cells of these items, be they gone or not, in the order given."""
    if len(numbers) > _slack(project):
        keys, table = keyed_table(project, with_gone=True)
        return table.cells[keys["number"].search_sorted(numbers)]
    keys, cells = _numbered(project, numbers, list(roles_of(project)) or ["id"])
    return cells[keys["number"].search_sorted(numbers)]


def keep_copy(project: Project) -> None:
    """Store a large table's items as one file too. Only those added or edited later are then read row by row."""
    files = storage.kept_files(project, COPY)
    if project.item_count < COPIED_FROM or project.jobs.filter(kind=FETCH_JOB).exists():
        return
    if project.item_count - _copy(project, []).height + len(_usable_copy(project)[1]) < _slack(project):
        return
    keys, table = keyed_table(project, with_gone=True)
    file = storage.store_frame(project, COPY, keys.hstack(table.cells.rename(_CELL.format)), str(project.edition))
    with transaction.atomic():
        # An item may have been erased meanwhile, and then nothing may hold it.
        if Project.objects.select_for_update(no_key=True).filter(pk=project.pk, edition=project.edition).first():
            files.exclude(pk=file.pk).delete()
            storage.kept_files(project, EDITS).exclude(name=str(project.edition + 1)).delete()
            storage.keep(file)
        else:
            file.delete()


def note_edits(project: Project, numbers: pl.Series) -> None:
    """Before these items change for the next edition. If they are many, the copy is given up."""
    if len(numbers) > _slack(project):
        storage.kept_files(project, COPY).delete()
    elif storage.kept_files(project, COPY).exists():
        storage.keep(storage.store_frame(project, EDITS, numbers.to_frame("number"), str(project.edition + 1)))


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
    keys, cells = (pl.concat(parts, rechunk=True) for parts in zip(copied, *rest, strict=True))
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


def _slack(project: Project) -> int:
    """So many items are read row by row sooner than all of them are copied."""
    return max(COPIED_FROM, project.item_count // 20)


def _copy(project: Project, columns: list[str]) -> pl.DataFrame:
    """The keys and these columns of the first items, from the stored copy. No rows if that is of no use."""
    schema = KEY_SCHEMA | dict.fromkeys(map(_CELL.format, columns), pl.String())
    file, edited = _usable_copy(project)
    # A job may replace the file while it is being read.
    with suppress(ConflictError):
        if file:
            stored = pl.scan_parquet(storage.read(file)).head(project.item_count)
            have = stored.collect_schema()
            copy = stored.select(name if name in have else pl.lit("").alias(name) for name in schema).collect()
            keys, cells = _numbered(project, edited.filter(edited < copy.height), columns)
            changed = keys.hstack(cells.rename(_CELL.format))
            return pl.DataFrame(
                column.scatter(keys["number"], changed[column.name]) if keys.height else column for column in copy
            )
    return pl.DataFrame(schema=schema)


def _usable_copy(project: Project) -> tuple[StoredFile | None, pl.Series]:
    """The copy and the numbers of the items edited since, if the edits of every edition were noted."""
    numbers = pl.Series(dtype=pl.UInt32)
    if project.item_count >= COPIED_FROM and (file := storage.kept_files(project, COPY).last()):
        notes, edition = list(storage.kept_files(project, EDITS)), int(file.name)
        if edition <= project.edition and {*range(edition + 1, project.edition + 1)} <= {int(n.name) for n in notes}:
            with suppress(ConflictError):
                return file, pl.concat([numbers, *(storage.read_frame(note)["number"] for note in notes)])
    return None, numbers


def _in_batches(project: Project, first: int) -> Iterator[QuerySet[Item]]:
    """At least one batch. Each is a query of its own, so no transaction stays open between them."""
    for start in range(first, project.item_count or 1, BATCH_ITEMS):
        end = min(start + BATCH_ITEMS, project.item_count)
        yield Item.objects.filter(project=project, number__gte=start, number__lt=end)


def _numbered(project: Project, numbers: pl.Series, columns: list[str]) -> tuple[pl.DataFrame, pl.DataFrame]:
    wanted = numbers.unique().sort().to_list()
    parts = (wanted[start : start + BATCH_ITEMS] for start in range(0, len(wanted) or 1, BATCH_ITEMS))
    keys, cells = map(pl.concat, zip(*(_read(Item.numbered(project, part), columns) for part in parts), strict=True))
    return keys, cells


def _read(items: QuerySet[Item], columns: list[str]) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Their keys and these columns, in the order of their numbers."""
    items = items.order_by("number")
    if not columns:
        return pl.DataFrame(list(items.values_list(*KEY_FIELDS)), KEY_SCHEMA, orient="row"), pl.DataFrame()
    rows = list(items.values_list(*KEY_FIELDS, Cast("data", TextField())))
    batch = pl.DataFrame(rows, {**KEY_SCHEMA, "data": pl.String}, orient="row")
    layout = pl.Struct(dict.fromkeys(columns, pl.String))
    return batch.drop("data"), batch["data"].str.json_decode(layout).struct.unnest().fill_null("")
