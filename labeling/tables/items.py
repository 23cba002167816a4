"""Files of items: records or web pages."""

from collections.abc import Mapping
from dataclasses import dataclass

import polars as pl

from labeling.maths.items import KEY_ROLES, Items
from labeling.tables.reader import Source, read_table
from labeling.tables.roles import Roles, column_with, columns_with, guess_roles, role_notes
from labeling.tables.table import Table, column_key, unused_name

REPEATED_ID = "the id {id} is a duplicate."


@dataclass(frozen=True)
class ItemTable:
    """The file's own rows and columns, with an id for each row and a role for each column."""

    ids: pl.Series
    cells: pl.DataFrame
    roles: Roles
    notes: tuple[str, ...] = ()

    @property
    def key_columns(self) -> dict[str, str]:
        return {role: name for name, role in self.roles.items() if role in KEY_ROLES}

    def items(self) -> Items:
        """What the methods may see. Columns go by their keys, so that a model fits files in any case."""
        order = self.ids.arg_sort()
        content = {column_key(name): self.cells[name] for name in columns_with(self.roles, "shown", "model")}
        return Items(
            ids=self.ids.gather(order).alias("id"),
            content=pl.DataFrame({name: column.gather(order) for name, column in content.items()}),
            blocks=self.column("block").gather(order),
            sources=self.column("source").gather(order),
            key_columns=self.key_columns,
        )

    def original(self) -> pl.DataFrame:
        """The cells. A table that had no id column gains ours."""
        if name := column_with(self.roles, "id"):
            return self.cells.with_columns(self.ids.alias(name))
        return self.ids.to_frame(unused_name("id", self.cells.columns)).hstack(self.cells)

    def column(self, role: str) -> pl.Series:
        """The column with this role, or blanks."""
        if name := column_with(self.roles, role):
            return self.cells[name].str.strip_chars().alias(role)
        return pl.repeat("", len(self.ids), dtype=pl.String, eager=True).alias(role)

    def gold(self) -> pl.DataFrame:
        """`id, entity` for the items whose truth is known. Blocks may use the same entity names."""
        truth = pl.DataFrame([self.ids.alias("id"), self.column("block"), entity_names(self.column("truth"))])
        entity = pl.when(pl.col("block") == "").then("truth").otherwise(pl.format("{}/{}", "block", "truth"))
        return truth.filter(pl.col("truth") != "").select("id", entity=entity)


def entity_names(cells: pl.Series) -> pl.Series:
    """A cell may list several entities, as for a page about two namesakes. The first stands for them."""
    return cells.str.replace(r'^\[\s*"([^"]*)".*\]$', "${1}").replace("[]", "")


def item_ids(table: Table, roles: Mapping[str, str], first: int = 1) -> pl.Series:
    """The id column, or else numbers from `first` on."""
    if name := column_with(roles, "id"):
        return table.keys(name).alias("id")
    return pl.int_range(first, first + len(table), eager=True).cast(pl.String).alias("id")


def read_items(source: Source, roles: Mapping[str, str] | None = None) -> ItemTable:
    table = read_table(source)
    chosen = guess_roles(table, roles)
    ids = item_ids(table, chosen)
    table.refuse_repeats([ids], REPEATED_ID, id=ids)
    return ItemTable(ids, table.cells, chosen, (*table.notes, *role_notes(chosen, roles)))


def known_ids(table: Table, name: str, known: pl.Series | None) -> pl.Series:
    """A column that refers to items."""
    ids = table.keys(name)
    if known is not None:
        table.refuse(~ids.is_in(known.implode()), "no item has the id {id}.", id=ids)
    return ids


def item_pairs(table: Table, known: pl.Series | None) -> pl.DataFrame:
    left, right = known_ids(table, "left", known), known_ids(table, "right", known)
    table.refuse(left == right, "the item {id} is paired with itself.", id=left)
    return pl.DataFrame([left, right])


def read_pairs(source: Source, known: pl.Series | None = None) -> pl.DataFrame:
    """`left, right`, as given."""
    return item_pairs(read_table(source), known)
