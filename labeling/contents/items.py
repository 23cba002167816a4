"""Files of items: records or web pages."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import polars as pl

from labeling.contents.edits import content_columns
from labeling.contents.joins import joined_cells, target_of
from labeling.contents.origins import Origin
from labeling.contents.roles import Roles, column_with, columns_with, guess_roles, role_notes
from labeling.contents.roster import SOURCE_COLUMNS, Roster, new_keys, own_ids
from labeling.contents.spellings import one_spelling, respelled
from labeling.errors import InputError, listed, quoted
from labeling.maths.arrays import Ints
from labeling.maths.groups import hashed_rows
from labeling.maths.guide import Guide
from labeling.maths.items import KEY_ROLES, Items
from labeling.tables.reader import Source, read_table
from labeling.tables.table import Table, column_key, trimmed, unused_name

REPEATED_ID = "the id {id} is a duplicate."


@dataclass(frozen=True)
class ItemTable:
    """The file's own rows and columns, with an id for each row and a role for each column."""

    ids: pl.Series
    """The keys, which `labeling.contents.roster` explains."""
    cells: pl.DataFrame
    roles: Roles
    notes: tuple[str, ...] = ()
    origins: tuple[Origin, ...] = ()
    places: pl.Series = field(default_factory=pl.Series)
    """Each row's place in `origins`."""
    guide: Guide = field(default_factory=Guide)

    def guided(self, guide: Guide) -> "ItemTable":
        return replace(self, guide=checked_guide(guide, self.roles))

    @cached_property
    def joined(self) -> pl.DataFrame:
        """The cells, with columns that correspond as one."""
        return joined_cells(self.cells, self.roles)

    @cached_property
    def sources(self) -> pl.Series:
        """What the source column says, or else, where there are several files, the name of the row's."""
        said = self.column("source")
        if len(self.origins) < 2:
            return said
        return said.zip_with(said != "", pl.Series([origin.name for origin in self.origins]).gather(self.places))

    @cached_property
    def roster(self) -> Roster:
        return Roster(self.ids, self.sources)

    @cached_property
    def own_ids(self) -> pl.Series:
        """As the files have them."""
        return own_ids(self.ids)

    @property
    def key_columns(self) -> dict[str, str]:
        return {role: name for role in KEY_ROLES if (name := column_with(self.roles, role))}

    @cached_property
    def codes(self) -> Ints:
        """Each row's place among the `items`."""
        codes = np.empty(len(self.ids), np.int32)
        codes[self._order.to_numpy()] = np.arange(len(codes))
        return codes

    @cached_property
    def hashes(self) -> Ints:
        """Of what each row says about its entity."""
        return hashed_rows(self._trimmed.values())

    def trimmed(self, name: str) -> pl.Series:
        """One of the `joined` columns, without the spaces around its cells."""
        is_at_hand = name in self._trimmed and name not in map(target_of, self.roles.values())
        return self._trimmed[name] if is_at_hand else self.joined[name].str.strip_chars()

    @cached_property
    def _trimmed(self) -> dict[str, pl.Series]:
        return {name: trimmed(self.cells[name]) for name in content_columns(self.roles)}

    @cached_property
    def _order(self) -> pl.Series:
        return self.ids.arg_sort()

    def items(self) -> Items:
        """What the methods may see. Columns go by their keys, so that a model fits files in any case."""
        order = self._order
        content = {column_key(name): self.joined[name] for name in columns_with(self.roles, "shown", "model")}
        return Items(
            ids=self.ids.gather(order).alias("id"),
            content=pl.DataFrame({name: column.gather(order) for name, column in content.items()}),
            blocks=one_spelling(self.column("block")).gather(order),
            sources=self.sources.gather(order),
            key_columns=self.key_columns,
            guide=self.guide.renamed(column_key),
            ruled=pl.DataFrame({column_key(name): self.joined[name].gather(order) for name in self.guide.ruled}),
        )

    def original(self) -> pl.DataFrame:
        """The cells. They gain ids unless one column names every row, and sources if there are several files."""
        cells, ids = self.cells, self.own_ids
        id_columns = {origin.id_column for origin in self.origins} or {column_with(self.roles, "id")}
        if len(id_columns) == 1 and (name := id_columns.pop()):
            cells = cells.with_columns(ids.alias(name))
        elif len(self.origins) > 1:
            cells = self._with_first(cells, "id", ids)
        else:
            cells = ids.to_frame(unused_name("id", cells.columns)).hstack(cells)
        return self._with_first(cells, "source", self.sources) if len(self.origins) > 1 else cells

    def source_columns(self) -> list[list[str]]:
        """For each file, its columns apart from those that name its rows."""
        naming = {column_with(self.roles, "source")}
        if not self.origins:
            return [[name for name in self.cells.columns if name not in (*naming, column_with(self.roles, "id"))]]
        return [[name for name in file.columns if name not in (*naming, file.id_column)] for file in self.origins]

    def _with_first(self, cells: pl.DataFrame, role: str, values: pl.Series) -> pl.DataFrame:
        """Ours takes the name `id` or `source`. A user's column of that name gives way if it says anything else."""
        for name in cells.columns:
            if column_key(name) == role:
                is_ours = self.roles[name] == role and not any(name in said for said in self.source_columns())
                cells = cells.drop(name) if is_ours else cells.rename({name: unused_name(role, cells.columns)})
        return values.to_frame(role).hstack(cells)

    def column(self, role: str) -> pl.Series:
        """The column with this role, or blanks."""
        if name := column_with(self.roles, role):
            return self.joined[name].str.strip_chars().alias(role)
        return pl.repeat("", len(self.ids), dtype=pl.String, eager=True).alias(role)

    def gold(self) -> pl.DataFrame:
        """`id, entity` for the items whose truth is known. Blocks may use the same entity names."""
        truth = pl.DataFrame(
            [self.ids.alias("id"), one_spelling(self.column("block")), entity_names(self.column("truth"))]
        )
        entity = pl.when(pl.col("block") == "").then("truth").otherwise(pl.format("{}/{}", "block", "truth"))
        return truth.filter(pl.col("truth") != "").select("id", entity=entity)


def checked_guide(guide: Guide, roles: Roles) -> Guide:
    """With the columns as the table spells them. What is said of a part of a column holds for the whole."""
    spelled = {column_key(name): target_of(role) or name for name, role in roles.items()}
    for name in (*guide.column_types, *guide.ruled):
        if column_key(name) not in spelled:
            raise InputError(
                f"A type or a rule names the column {quoted(name)}, but the items have only {listed(list(roles))}."
            )
    return guide.renamed(lambda name: spelled[column_key(name)])


def entity_names(cells: pl.Series) -> pl.Series:
    """A cell may list several entities, as for a page about two namesakes. The first stands for them."""
    return one_spelling(cells.str.replace(r'^\[\s*"([^"]*)".*\]$', "${1}").replace("[]", ""))


def item_ids(table: Table, column: str, first: int = 1) -> pl.Series:
    """The id column, or else numbers from `first` on."""
    if column:
        return table.keys(column).alias("id")
    return pl.int_range(first, first + len(table), eager=True).cast(pl.String).alias("id")


def read_items(source: Source, roles: Mapping[str, str] | None = None) -> ItemTable:
    table = read_table(source)
    chosen = guess_roles(table, roles)
    ids = item_ids(table, column_with(chosen, "id"))
    keys = new_keys(ids, ItemTable(ids, table.cells, chosen).sources)
    table.refuse_repeats([keys], REPEATED_ID, id=ids)
    return ItemTable(keys, table.cells, chosen, (*table.notes, *role_notes(chosen, roles)))


def with_ids_respelled(table: Table, known: Roster | None) -> Table:
    return respelled(table, SOURCE_COLUMNS, None if known is None else own_ids(known.keys))


def known_ids(table: Table, name: str, known: Roster | None) -> pl.Series:
    """The keys of the items that a column refers to."""
    return table.keys(name) if known is None else known.keys_in(table, name)


def item_pairs(table: Table, known: Roster | None) -> pl.DataFrame:
    left, right = known_ids(table, "left", known), known_ids(table, "right", known)
    table.refuse(left == right, "the item {id} is paired with itself.", id=left)
    return pl.DataFrame([left, right])


def read_pairs(source: Source, known: Roster | None = None) -> pl.DataFrame:
    """`left, right`, as given."""
    return item_pairs(with_ids_respelled(read_table(source), known), known)
