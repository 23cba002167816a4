"""Reading the API's arguments, so that an error says which of them it is about."""

import os
import warnings
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from typing import TypedDict

import polars as pl

from labeling.contents.items import ItemTable, read_items
from labeling.contents.joins import JOINED
from labeling.contents.resolved import deduplicated, in_order_of, with_entities
from labeling.contents.roles import Roles, told_roles
from labeling.maths.guide import Guide
from labeling.maths.items import Items
from labeling.tables.addresses import database_at
from labeling.tables.reader import File, Source, naming
from labeling.tables.table import column_key


class OtherColumns(TypedDict, total=False):
    block_column: str | None
    source_column: str | None
    truth_column: str | None
    content_columns: Sequence[str] | None
    ignore_columns: Sequence[str] | None
    same_columns: Mapping[str, str] | None
    """Each column that is read as part of another, and that other."""
    column_types: Mapping[str, str] | None
    """For the columns whose values suggest the wrong type."""
    apart_if_different: Sequence[str] | None
    same_if_equal: Sequence[str] | None


class Columns(OtherColumns, total=False):
    """The roles of the items' columns. Those left out are guessed."""

    id_column: str | None


def about(source: Source, argument: str) -> AbstractContextManager[None]:
    if database := database_at(source):
        return naming(database.name)
    path = source.content if isinstance(source, File) else source
    return naming(os.fspath(path) if isinstance(path, str | os.PathLike) else argument)


def roles_in(columns: Columns) -> Roles:
    if unknown := columns.keys() - Columns.__annotations__.keys():
        raise TypeError(f"There is no option {min(unknown)!r}.")
    joins = {column_key(name): JOINED + whole for name, whole in dict(columns.get("same_columns") or {}).items()}
    return joins | told_roles(
        id=columns.get("id_column"),
        block=columns.get("block_column"),
        source=columns.get("source_column"),
        truth=columns.get("truth_column"),
        shown=columns.get("content_columns"),
        ignored=columns.get("ignore_columns"),
    )


def item_table(source: Source, columns: Columns) -> ItemTable:
    with about(source, "items"):
        return read_items(source, roles_in(columns)).guided(Guide.of(columns))


def bare_items(ids: pl.Series) -> Items:
    return Items.from_frame(ids.to_frame("id"), [])


def own_tables(table: ItemTable, entities: pl.DataFrame) -> dict[str, pl.DataFrame]:
    """The user's table with an entity column, and with one row for each entity."""
    cells, found = table.original(), in_order_of(table.ids, entities)
    return {"resolved": with_entities(cells, found), "deduplicated": deduplicated(cells, found)}


def warn_of(notes: Sequence[str]) -> None:
    """For a function that returns a bare table, which has no place for what the reader noted."""
    for note in notes:
        warnings.warn(note, stacklevel=3)
