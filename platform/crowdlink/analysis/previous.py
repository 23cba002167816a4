"""The results of an earlier `dedupe` or `link`, read back so that its entities keep their ids."""

import io
import os
from dataclasses import dataclass, field
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
import polars as pl

from aggregation.maths.lineage import MEMBERS, RETIRED, Lineage
from crowdlink.analysis.inputs import about
from crowdlink.analysis.results import SCORES, SCORES_FILE, Results
from labeling.contents.edits import content_columns, row_hashes
from labeling.contents.items import REPEATED_ID, ItemTable
from labeling.contents.roster import Roster, qualified
from labeling.errors import InputError, quoted
from labeling.maths.arrays import Ints
from labeling.maths.groups import paired_off
from labeling.tables.addresses import database_at
from labeling.tables.reader import NoRowsError, Source, read_table
from labeling.tables.table import Table
from labeling.tables.writers import FORMATS
from learning.maths.evidence import Evidence
from learning.maths.records.extending import compact
from learning.maths.shards import Arrays

Earlier = str | os.PathLike[str] | Results
"""A folder of results, their address in a database, or the results themselves."""
_GOLDEN, _SETTLED = "golden/", "rows/settled"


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
    evidence: Evidence | None = None
    choices: Arrays = field(default_factory=dict)
    """Of golden values."""


def read_previous(earlier: Earlier | None, table: ItemTable) -> Previous:
    if earlier is None:
        return Previous(Lineage(), table.ids.clear(), table.roster)
    with about(earlier, "previous"):
        if (entities := _table(earlier, "entities")) is None:
            raise InputError("There is no table of entities here. Give the --out of an earlier run.")
        members, retired, scores = _members(entities), _table(earlier, "retired"), _scores(earlier)
        entities.refuse_repeats([members["id"], members["source"]], REPEATED_ID, id=members["id"])
        asked, hashes = _table(earlier, "asked"), _hashes(earlier, scores, members["id"], table)
        former = _members(retired, "successor") if retired else members.clear().with_columns(successor=None)
    renamed = _renamed(members["source"], table)
    notes = [f"The source {quoted(then)} was taken to be {quoted(now)}." for then, now in renamed.items() if then]
    members, former = (
        _placed(rows.with_columns(pl.col("source").replace(renamed)), table) for rows in (members, former)
    )
    edited: Ints = np.zeros(0, int)
    if hashes:
        members, edited = _beside_cells(members, *hashes, table)
        found = members.filter(pl.col("id").is_in(former["id"].implode())).select("id", "source", "row")
        former = former.update(found, on=["id", "source"], include_nulls=True)
    members, former = (_keyed(rows, table) for rows in (members, former))
    rows = pl.concat(rows.select("id", "row", "source", "entity") for rows in (members, former))
    lineage = Lineage(
        members.select(MEMBERS.names()),
        former.select(RETIRED.names()).cast(RETIRED),
        rows.select(pl.col("entity").max()).item(),
    )
    absent = rows.filter(pl.col("row").is_null()).unique("id")
    sources = absent["source"] if table.roster.has_sources else table.sources.new_from_index(0, absent.height)
    roster = Roster(pl.concat([table.ids, absent["id"]]), pl.concat([table.sources, sources]))
    evidence = Evidence.from_arrays(scores) if scores else None
    choices = {name.removeprefix(_GOLDEN): part for name, part in scores.items() if name.startswith(_GOLDEN)}
    return Previous(lineage, table.ids.gather(edited), roster, tuple(notes), asked, evidence, choices)


def scores_to_keep(table: ItemTable, evidence: Evidence, choices: Arrays, settled: Ints) -> Arrays:
    """What spares the next run from comparing the old rows again, from reading their cells, and from asking."""
    if not evidence.basis:
        return {}
    rows = {"rows/of": _describing(table.own_ids, table), "rows/cells": table.hashes, _SETTLED: settled}
    return compact(evidence).to_arrays() | rows | {_GOLDEN + name: part for name, part in choices.items()}


def settled_rows(*places: Earlier | None) -> Ints:
    """As the first of these results that has any kept them."""
    found = (_scores(place, _SETTLED).get(_SETTLED) for place in places if place is not None)
    return next((hashes for hashes in found if hashes is not None and len(hashes)), np.zeros(0, np.uint64))


def _scores(earlier: Earlier, only: str = "") -> Arrays:
    """They only save work, so where they are missing or damaged, all the rows are compared again."""
    if isinstance(earlier, Results):
        return dict(earlier.scores)
    try:
        kept = (
            io.BytesIO(at.result(SCORES).read_bytes()) if (at := database_at(earlier)) else Path(earlier, SCORES_FILE)
        )
        with np.load(kept, allow_pickle=False) as file:
            if only:
                return {only: file[only]}
            Evidence.from_arrays(arrays := dict(file))
    except (OSError, EOFError, ValueError, KeyError, BadZipFile):
        return {}
    return arrays


def _describing(ids: pl.Series, table: ItemTable) -> Ints:
    """Hashes are of use only for the same rows and columns, and if Polars still hashes as it did."""
    texts = pl.concat([ids, pl.Series(content_columns(table.roles), dtype=pl.String)])
    return (texts.hash().to_numpy() * np.arange(1, 2 * len(texts), 2, dtype=np.uint64)).sum(keepdims=True)


def _hashes(earlier: Earlier, scores: Arrays, ids: pl.Series, table: ItemTable) -> tuple[Ints, Ints] | None:
    """Of the earlier rows' cells and of today's, in the columns that both have."""
    kept = scores.get("rows/cells", np.zeros(0))
    if len(kept) == len(ids) and np.array_equal(scores.get("rows/of", ()), _describing(ids, table)):
        return kept, table.hashes
    resolved = _table(earlier, "resolved")
    if not resolved or len(resolved) != len(ids):
        return None
    if not (names := [name for name in content_columns(table.roles) if resolved.has(name)]):
        return None
    then = (resolved.cells[resolved.require(name)] for name in names)
    return row_hashes(then), row_hashes(table.cells[name] for name in names)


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


def _placed(rows: pl.DataFrame, table: ItemTable) -> pl.DataFrame:
    """With each one's `row` today, or null. Of several earlier sources, one file alone is the one of its name."""
    found = table.roster.rows_of(rows["id"], rows["source"])
    if not table.roster.has_sources and rows["source"].n_unique() > 1:
        found = found.set(rows["source"] != (table.sources[0] or table.origins[0].name), None)
    return rows.with_columns(row=found)


def _keyed(rows: pl.DataFrame, table: ItemTable) -> pl.DataFrame:
    """With today's key as the `id`, or one that no row has."""
    at = rows["row"].is_null().arg_true()
    gone = rows[at].select(pl.format(qualified("{}", "{}, gone"), "id", "source")).to_series()
    keys = table.ids.gather(rows["row"])
    return rows.with_columns(id=keys.scatter(at, gone) if len(at) else keys)


def _beside_cells(members: pl.DataFrame, old: Ints, new: Ints, table: ItemTable) -> tuple[pl.DataFrame, Ints]:
    """Rows with no ids of their own are known again by their cells. Also gives today's rows that were edited."""
    rows = members["row"].cast(pl.Int64).fill_null(-1).to_numpy(writable=True)
    for place, origin in enumerate(table.origins):
        if not origin.id_column:
            then = np.flatnonzero((members["source"] == origin.name) | (len(table.origins) == 1))
            now = np.flatnonzero(table.places == place)
            rows[then] = np.append(now, -1)[paired_off(old[then], new[now])]
    edited = rows[(rows >= 0) & (old != new[rows])]
    return members.with_columns(row=pl.Series(rows).cast(pl.UInt32, strict=False)), edited
