"""Files of known truth."""

from dataclasses import dataclass, replace

import polars as pl

from labeling.contents.candidates import keyed_names, refuse_repeated_candidates
from labeling.contents.items import REPEATED_ID, entity_names, item_pairs, known_ids, with_ids_respelled
from labeling.contents.roster import Roster, own_ids
from labeling.contents.spellings import plain
from labeling.errors import InputError, listed
from labeling.tables.cells import booleans, numbers
from labeling.tables.reader import Source, read_table
from labeling.tables.table import Table

ENTITY_COLUMNS = ("entity", "entities", "truth")
SAME_COLUMNS = ("same", "same_person", "match", "is_match")


@dataclass(frozen=True)
class Gold:
    layout: str
    """`entities` (id, entity), `pairs` (left, right, same) or `rankings` (keyed names and rank)."""
    frame: pl.DataFrame


def read_gold(source: Source, *, ids: Roster | None = None, candidates: pl.DataFrame | None = None) -> Gold:
    """Rows with a blank truth are left out. `ids` and `candidates` are what the rows may refer to."""
    table = with_ids_respelled(_with_id_column(read_table(source), ids), ids)
    if table.has("left", "right"):
        gold = Gold("pairs", _pairs(table, ids))
    elif table.find("query", "query_id"):
        gold = Gold("rankings", _rankings(table, candidates))
    elif column := table.find(*ENTITY_COLUMNS):
        gold = Gold("entities", _entities(table, column, ids))
    else:
        raise InputError(
            "Gold needs the columns id,entity or left,right,same or query,candidate,rank. "
            f"The file has {listed(table.columns)}."
        )
    if gold.frame.is_empty():
        raise InputError("The truth is blank in every row.")
    return gold


def _with_id_column(table: Table, known: Roster | None) -> Table:
    """The ids may stand under the items' own heading, such as `Customer No`. It is the one column that holds ids."""
    if table.has("id") or not (entity := table.find(*ENTITY_COLUMNS)):
        return table
    others = [name for name in table.columns if name != entity]
    if len(others) > 1 and known is not None:
        ids = plain(own_ids(known.keys)).implode()
        others = [name for name in others if plain(table.cells[name]).is_in(ids).all()]
    return replace(table, cells=table.cells.rename({others[0]: "id"})) if len(others) == 1 else table


def _entities(table: Table, column: str, known: Roster | None) -> pl.DataFrame:
    ids = known_ids(table, "id", known)
    table.refuse_repeats([ids], REPEATED_ID, id=ids)
    return pl.DataFrame({"id": ids, "entity": entity_names(table.trimmed(column))}).filter(pl.col("entity") != "")


def _pairs(table: Table, known: Roster | None) -> pl.DataFrame:
    pairs = item_pairs(table, known).select(
        left=pl.min_horizontal("left", "right"), right=pl.max_horizontal("left", "right")
    )
    pairs = pairs.with_columns(booleans(table, "same"))
    keep = pairs.select(pl.struct(pl.all()).is_first_distinct() & pl.col("same").is_not_null()).to_series()
    left, right, _ = pairs = pairs.filter(keep)
    problem = "{left} and {right} are given as both same and different."
    table.filter(keep).refuse_repeats([left, right], problem, left=left, right=right)
    return pairs


def _rankings(table: Table, known: pl.DataFrame | None) -> pl.DataFrame:
    names = keyed_names(table, known)
    refuse_repeated_candidates(table, names)
    if table.has("rank"):
        ranks = numbers(table, "rank")
    elif column := table.find(*SAME_COLUMNS):
        # The true matches tie for first place, and the others for second.
        ranks = 2 - booleans(table, column).cast(pl.Float64)
    else:
        raise InputError(
            f"The truth must be in a column 'rank', or as yes or no in 'same'. The file has {listed(table.columns)}."
        )
    return names.with_columns(rank=ranks).drop_nulls("rank")
