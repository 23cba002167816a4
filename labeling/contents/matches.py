"""Rows beside the rows that they match, and the rows that match none."""

import polars as pl

from labeling.contents.items import ItemTable
from labeling.contents.resolved import in_order_of, with_entities
from labeling.contents.roster import Roster, own_ids
from labeling.tables.table import unused_name

SIDES = ("left", "right")
MOST_PAIRED = 200
"""A row is paired with the first so many rows of its entity in each source, lest the table grow as their square."""
LONG_TEXT = 1000
"""A column whose cells are longer on average, such as the text of web pages, is not repeated for each match."""


def matched_pairs(roster: Roster, entities: pl.DataFrame) -> pl.DataFrame:
    """`left, right, entity`: rows of one entity and, where there are several, of two sources, the earlier first."""
    rows = _rows(roster, entities).filter(pl.col("members") > 1).select("entity", "row", "place", "members")
    large = rows.filter(pl.col("members") > MOST_PAIRED)
    rest = large.filter(pl.int_range(pl.len()).over("entity", "place") >= MOST_PAIRED)
    first = rows.join(rest, on="row", how="anti")
    before = "place" if roster.has_sources else "row"
    pairs = pl.concat(
        left.join(right, on="entity").filter(pl.col(before) < pl.col(f"{before}_right"))
        for left, right in ((first, rows), (rest, first))
    )
    return pairs.sort("row", "row_right").select(left="row", right="row_right", entity="entity")


def matches(table: ItemTable, pairs: pl.DataFrame) -> pl.DataFrame:
    """`pairs` of rows with their `probability`, as users get them: each side's source, id and cells."""
    sources, names = _sources(table), table.source_columns()
    short = [column for column in table.cells if column.str.len_bytes().sum() <= LONG_TEXT * len(column)]
    named, cells = [], []
    for side, could_be in (("left", names[:-1] or names), ("right", names[1:] or names)):
        rows = pairs[side]
        named += [sources.gather(rows).alias(f"{side}_source"), own_ids(table.ids.gather(rows)).alias(f"{side}_id")]
        cells += [(side, column.gather(rows)) for column in short if any(column.name in file for file in could_be)]
    columns = {column.name: column for column in (*named, pairs["probability"], pairs["entity"])}
    for side, column in cells:
        columns[unused_name(f"{side}_{column.name}", columns)] = column
    return pl.DataFrame(columns)


def unmatched(table: ItemTable, entities: pl.DataFrame) -> pl.DataFrame:
    """The rows with no match: in another source, where there are several."""
    rows = _rows(table.roster, entities)
    others = (pl.col("place").n_unique().over("entity") if table.roster.has_sources else pl.col("members")) > 1
    keys = {"source": _sources(table), "id": own_ids(table.ids)}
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
