"""Rows beside the rows that they match, and the rows that match none."""

import numpy as np
import polars as pl

from labeling.contents.items import ItemTable
from labeling.contents.resolved import in_order_of, with_entities
from labeling.contents.roster import Roster
from labeling.maths.groups import distinct_codes, places_within, ranges, stable_order
from labeling.tables.table import unused_name

SIDES = ("left", "right")
MOST_PAIRED = 200
"""A row is paired with the first so many rows of its entity in each source, lest the table grow as their square."""
LONG_TEXT = 1000
"""A column whose cells are longer on average, such as the text of web pages, is not repeated for each match."""


def matched_pairs(roster: Roster, entities: pl.DataFrame) -> pl.DataFrame:
    """`left, right, entity`: rows of one entity and, where there are several, of two sources, the earlier first."""
    rows = _rows(roster, entities).filter(pl.col("members") > 1)
    row, place = rows["row"].to_numpy(), rows["place"].to_numpy().astype(np.int64)
    entity = distinct_codes(rows["entity"].to_numpy())[1]
    list_of = distinct_codes(entity * len(roster.keys) + place)[1]
    is_first = places_within(list_of) < MOST_PAIRED
    # With the first rows of each entity in front, each of them is paired with all that follow it.
    order = stable_order(2 * entity + ~is_first)
    at = np.flatnonzero(is_first[order])
    later = np.cumsum(np.bincount(entity))[entity[order[at]]] - at - 1
    one, other = np.repeat(order[at], later), order[ranges(at + 1, later)]
    rank = place if roster.has_sources else row
    one, other = one[apart := rank[one] != rank[other]], other[apart]
    left, right = np.where(rank[one] < rank[other], [one, other], [other, one])
    pairs = pl.DataFrame({"left": row[left], "right": row[right], "entity": rows["entity"].gather(left)})
    return pairs[stable_order(left * len(row) + right)]


def matches(table: ItemTable, pairs: pl.DataFrame) -> pl.DataFrame:
    """`pairs` of rows with their `probability`, as users get them: each side's source, id and cells."""
    sources, names = _sources(table), table.source_columns()
    short = [column for column in table.cells if column.str.len_bytes().sum() <= LONG_TEXT * len(column)]
    named, cells = [], []
    for side, could_be in (("left", names[:-1] or names), ("right", names[1:] or names)):
        rows = pairs[side]
        named += [sources.gather(rows).alias(f"{side}_source"), table.own_ids.gather(rows).alias(f"{side}_id")]
        cells += [(side, column.gather(rows)) for column in short if any(column.name in file for file in could_be)]
    columns = {column.name: column for column in (*named, pairs["probability"], pairs["entity"])}
    for side, column in cells:
        columns[unused_name(f"{side}_{column.name}", columns)] = column
    return pl.DataFrame(columns)


def unmatched(table: ItemTable, entities: pl.DataFrame) -> pl.DataFrame:
    """The rows with no match: in another source, where there are several."""
    rows = _rows(table.roster, entities)
    others = (pl.col("place").n_unique().over("entity") if table.roster.has_sources else pl.col("members")) > 1
    keys = {"source": _sources(table), "id": table.own_ids}
    content = {name for columns in table.source_columns() for name in columns}
    for column in table.cells:
        if column.name in content:
            keys[unused_name(column.name, keys)] = column
    alone = rows.select(~others | pl.col("entity").is_null()).to_series()
    return with_entities(pl.DataFrame(keys), rows).filter(alone)


def _sources(table: ItemTable) -> pl.Series:
    return (
        table.sources
        if table.roster.has_sources or not table.origins
        else table.sources.replace("", table.origins[0].name)
    )


def _rows(roster: Roster, entities: pl.DataFrame) -> pl.DataFrame:
    """The entities row for row, with the `place` at which each row's source first appears."""
    rows = in_order_of(roster.keys, entities).with_row_index("row").with_columns(source=roster.sources)
    return rows.with_columns(place=pl.col("row").min().over("source") if roster.has_sources else 0)
