"""The results of an earlier `dedupe` or `link`, read back so that its entities keep their ids."""

import os
from dataclasses import dataclass
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
import polars as pl

from aggregation.maths.lineage import MEMBERS, RETIRED, Lineage
from crowdlink.analysis.inputs import about
from crowdlink.analysis.results import SCORES_FILE, Results
from labeling.contents.edits import content_columns, differing, same_rows
from labeling.contents.items import REPEATED_ID, ItemTable
from labeling.contents.roster import Roster, qualified
from labeling.errors import InputError, quoted
from labeling.tables.addresses import database_at
from labeling.tables.reader import NoRowsError, Source, read_table
from labeling.tables.table import Table
from labeling.tables.writers import FORMATS
from learning.maths.evidence import Evidence

Earlier = str | os.PathLike[str] | Results
"""A folder of results, their address in a database, or the results themselves."""


@dataclass(frozen=True)
class Previous:
    lineage: Lineage
    edited: pl.Series
    """The keys of the rows that say something else now."""
    roster: Roster
    """Today's items, and those that are gone."""
    notes: tuple[str, ...] = ()
    asked: Table | None = None
    """What the person has answered."""


def read_previous(earlier: Earlier | None, table: ItemTable) -> Previous:
    if earlier is None:
        return Previous(Lineage(), table.ids.clear(), table.roster)
    with about(earlier, "previous"):
        if (entities := _table(earlier, "entities")) is None:
            raise InputError("There is no table of entities here. Give the --out of an earlier run.")
        members, resolved, retired = _members(entities), _table(earlier, "resolved"), _table(earlier, "retired")
        entities.refuse_repeats([members["id"], members["source"]], REPEATED_ID, id=members["id"])
        asked = _table(earlier, "asked")
        former = _members(retired, "successor") if retired else members.clear().with_columns(successor=None)
    renamed = _renamed(members["source"], table)
    notes = [f"The source {quoted(then)} was taken to be {quoted(now)}." for then, now in renamed.items() if then]
    members, former = (
        _keyed(rows.with_columns(pl.col("source").replace(renamed)), table) for rows in (members, former)
    )
    edited = table.ids.clear()
    if resolved and len(resolved) == len(entities):
        members, edited = _beside_cells(members, resolved, table)
        found = members.select("id", "source", "key")
        former = former.update(found, on=["id", "source"], include_nulls=True)
    gone = pl.format(qualified("{}", "{}, gone"), "id", "source")
    members, former = (rows.with_columns(id=pl.coalesce("key", gone)) for rows in (members, former))
    rows = pl.concat(rows.select("id", "key", "source", "entity") for rows in (members, former))
    lineage = Lineage(
        members.select(MEMBERS.names()),
        former.select(RETIRED.names()).cast(RETIRED),
        rows.select(pl.col("entity").max()).item(),
    )
    absent = rows.filter(pl.col("key").is_null()).unique("id")
    sources = absent["source"] if table.roster.has_sources else table.sources.new_from_index(0, absent.height)
    roster = Roster(pl.concat([table.ids, absent["id"]]), pl.concat([table.sources, sources]))
    return Previous(lineage, edited, roster, tuple(notes), asked)


def earlier_evidence(earlier: Earlier | None) -> Evidence | None:
    """It only saves work, so where it is missing or damaged, all the rows are compared again."""
    if earlier is None or isinstance(earlier, Results):
        return Evidence.from_arrays(dict(earlier.scores)) if earlier and earlier.scores else None
    try:
        with np.load(Path(earlier, SCORES_FILE), allow_pickle=False) as arrays:
            return Evidence.from_arrays(dict(arrays))
    except (OSError, EOFError, ValueError, KeyError, BadZipFile):
        return None


def _table(earlier: Earlier, name: str) -> Table | None:
    found: list[Source]
    if isinstance(earlier, Results):
        found = [earlier.tables[name]] if name in earlier else []
    elif database := database_at(earlier):
        found = [database.result(name).read()] if database.result(name).exists() else []
    else:
        paths = (Path(earlier, f"{name}.{ending}") for ending in FORMATS)
        found = sorted(filter(Path.is_file, paths), key=os.path.getmtime)
    try:
        return read_table(found[-1]) if found else None
    except NoRowsError:
        return None


def _members(table: Table, *more: str) -> pl.DataFrame:
    numbers = [table.trimmed(name).cast(pl.Int64, strict=False) for name in ("entity", *more)]
    problem = "the entity is {entity}, but ours are whole numbers from 1."
    table.refuse(~numbers[0].is_between(1, 2**53).fill_null(False), problem, entity=table.trimmed("entity"))
    source = table.trimmed("source") if table.has("source") else pl.lit("")
    return pl.DataFrame([table.trimmed("id"), *numbers]).with_columns(source=source)


def _renamed(before: pl.Series, table: ItemTable) -> dict[str, str]:
    """Exports are often named by their date. A source that is gone is then the new one in its place."""
    now, then = [origin.name for origin in table.origins], before.unique(maintain_order=True).to_list()
    gone, new = [name for name in then if name not in now], [name for name in now if name not in then]
    return dict(zip(gone, new, strict=False)) if len(now) > 1 and (len(gone) == len(new) or gone == [""]) else {}


def _keyed(rows: pl.DataFrame, table: ItemTable) -> pl.DataFrame:
    """With each row's `key` today, or null. Of several earlier sources, one file alone is the one of its name."""
    keys = table.roster.find(rows["id"], rows["source"])
    if not table.roster.has_sources and rows["source"].n_unique() > 1:
        keys = keys.set(rows["source"] != (table.sources[0] or table.origins[0].name), None)
    return rows.with_columns(key=keys)


def _beside_cells(members: pl.DataFrame, resolved: Table, table: ItemTable) -> tuple[pl.DataFrame, pl.Series]:
    """Rows with no ids of their own are known again by their content. Also gives the keys of the edited rows."""
    names = [name for name in content_columns(table.roles) if resolved.has(name)]
    if not names:
        return members, table.ids.clear()
    old = pl.DataFrame({name: resolved.cells[resolved.require(name)] for name in names})
    new, keys = pl.DataFrame([table.cells[name] for name in names]), members["key"].clone()
    for place, origin in enumerate(table.origins):
        if not origin.id_column:
            then = ((members["source"] == origin.name) | (len(table.origins) == 1)).arg_true()
            now = (table.places == place).arg_true()
            keys.scatter(then, table.ids.gather(now).gather(same_rows(old[then], new[now])))
    kept = keys.is_not_null()
    rows = keys.filter(kept).replace_strict(table.ids, pl.int_range(len(table.ids), eager=True), return_dtype=pl.Int64)
    return members.with_columns(key=keys), keys.filter(kept).filter(differing(old.filter(kept), new[rows]))
