"""A user's own table, with the entities that were found in it."""

import polars as pl

from labeling.tables.table import unused_name


def in_order_of(ids: pl.Series, entities: pl.DataFrame) -> pl.DataFrame:
    """The table of entities, row for row beside these ids. An item that it does not list has no entity yet."""
    if "members" not in entities.columns:
        entities = entities.with_columns(members=pl.len().over("entity"))
    if entities["id"].equals(ids):
        return entities
    return ids.to_frame("id").join(entities, on="id", how="left", maintain_order="left")


def with_entities(cells: pl.DataFrame, entities: pl.DataFrame) -> pl.DataFrame:
    return cells.with_columns(entities["entity"].alias(unused_name("entity", cells.columns)))


def deduplicated(cells: pl.DataFrame, entities: pl.DataFrame) -> pl.DataFrame:
    """Each entity's most typical row, and how many rows it stands for."""
    members = entities["members"].fill_null(1).alias(unused_name("entity_size", cells.columns))
    return with_entities(cells, entities).with_columns(members).filter(entities["canonical"].fill_null(True))
