"""The files, frames and database tables that `dedupe` and `link` are given, as one table of items."""

import os
from collections.abc import Mapping, Sequence
from string import ascii_lowercase
from typing import Any, cast

from crowdlink.analysis.inputs import Columns, about, roles_in
from labeling.contents.items import ItemTable
from labeling.contents.joins import target_of
from labeling.contents.origins import source_name
from labeling.contents.roles import Roles
from labeling.contents.stacking import stacked
from labeling.errors import InputError, listed, quoted
from labeling.maths.guide import Guide
from labeling.tables.addresses import database_at
from labeling.tables.reader import File, Source, read_table
from labeling.tables.table import Table, column_key

IdColumns = str | Sequence[str] | Mapping[str, str] | None


def by_name(sources: Sequence[Source]) -> dict[str, Source]:
    """A file is named without its ending, and a frame by a letter. A dictionary gives its own names."""
    named: dict[str, Source] = {}
    for given in sources[0] if len(sources) == 1 and isinstance(sources[0], list | tuple) else sources:
        for name, source in (given if isinstance(given, Mapping) else {_name_of(given, len(named)): given}).items():
            if name in named:
                raise InputError(f"Two sources are called {quoted(name)}. Give each a name of its own, as NAME=FILE.")
            named[name] = source
    return named


def read_sources(sources: Mapping[str, Source], columns: Mapping[str, Any]) -> ItemTable:
    """A role applies in each source that has the column."""
    tables = {}
    for name, source in sources.items():
        with about(source, name):
            tables[name] = read_table(source)
    roles = roles_in(cast(Columns, {**columns, "id_column": None}))
    ids = _id_columns(tables, columns.get("id_column"))
    for column in (*roles, *filter(None, map(target_of, roles.values()))):
        _check_known(column, tables)
    told: dict[str, Roles] = {}
    seen: set[str] = set()
    for name, table in tables.items():
        seen |= set(map(column_key, table.columns))
        # A column joins another as soon as both have appeared.
        joins = {c: role for c, role in roles.items() if target_of(role) and {c, column_key(target_of(role))} <= seen}
        own = {column: role for column, role in roles.items() if table.has(column) and not target_of(role)}
        told[name] = own | joins | ({column_key(ids[name]): "id"} if name in ids else {})
    return stacked(tables, told).guided(Guide.of(columns))


def _name_of(source: Source, place: int) -> str:
    if database := database_at(source):
        return database.name
    path = source.content if isinstance(source, File) else source
    if isinstance(path, str | os.PathLike):
        return source_name(os.fspath(path))
    return ascii_lowercase[place] if place < len(ascii_lowercase) else f"source-{place + 1}"


def _id_columns(tables: Mapping[str, Table], given: IdColumns) -> Mapping[str, str]:
    """As a dictionary or `SOURCE=COLUMN` says, or in the sources' order, or whichever of the columns each has."""
    if isinstance(given, Mapping):
        if unknown := [name for name in given if name not in tables]:
            raise InputError(f"No source is called {quoted(unknown[0])}. The sources are {listed(list(tables))}.")
        return given
    columns = [given] if isinstance(given, str) else list(given or ())
    named = {name: c.removeprefix(f"{name}=") for name in tables for c in columns if c.startswith(f"{name}=")}
    columns = [column for column in columns if column.partition("=")[0] not in named]
    for column in columns:
        _check_known(column, tables)
    if len(columns) == len(tables) and all(map(Table.has, tables.values(), columns)):
        return dict(zip(tables, columns, strict=True))
    return {name: found for name, table in tables.items() if (found := table.find(*columns))} | named


def _check_known(column: str, tables: Mapping[str, Table]) -> None:
    if not any(table.has(column) for table in tables.values()):
        have = " ".join(f"{quoted(name)} has {listed(table.columns)}." for name, table in tables.items())
        raise InputError(f"The column {quoted(column)} is missing. {have}")
