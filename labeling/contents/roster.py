"""Users name an item by its id and its source. The methods need one text, which is its key.

The key is the id, except where an earlier source has that id too. Then it reads `id (source)`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import polars as pl

from labeling.maths.groups import places_among
from labeling.tables.table import Table

# With the invisible separator, a key reads well wherever it is shown, and no id of a user's passes for one.
_MARK = " \u2063("
SOURCE_COLUMNS = {"id": "source", "item": "source", "left": "left_source", "right": "right_source"}
"""Each column that names items, and the column that gives their source."""


def own_id(key: str) -> str:
    return key.partition(_MARK)[0]


def own_ids(keys: pl.Series) -> pl.Series:
    if "\u2063" not in keys.str.join().item():
        return keys
    return keys.str.splitn(_MARK, 2).struct[0].alias(keys.name)


def qualified(id_: str, source: str) -> str:
    return f"{id_}{_MARK}{source})"


def new_keys(ids: pl.Series, sources: pl.Series, taken: pl.Series | None = None) -> pl.Series:
    """Keys for new items. Among themselves, the source that sorts first keeps the plain id, in any order of rows."""
    shared = pl.col("source") != pl.col("source").min().over("id") if sources.n_unique() > 1 else pl.lit(False)
    if taken is not None:
        shared |= pl.col("id").is_in(own_ids(taken).implode())
    key = pl.when(shared).then(pl.format(qualified("{}", "{}"), "id", "source")).otherwise("id")
    return pl.DataFrame({"id": ids, "source": sources}).select(id=key).to_series()


def names_only(frame: pl.DataFrame, keys: pl.Series) -> pl.Series:
    """For each row of a table, whether all the items that it names are among these."""
    return _naming(frame, keys, pl.all_horizontal, default=True)


def names_any(frame: pl.DataFrame, keys: pl.Series) -> pl.Series:
    return _naming(frame, keys, pl.any_horizontal, default=False)


def _naming(frame: pl.DataFrame, keys: pl.Series, combine: Callable[..., pl.Expr], *, default: bool) -> pl.Series:
    among = (pl.col(name).is_in(keys.implode()) for name in SOURCE_COLUMNS if name in frame.columns)
    return frame.select(combine(pl.repeat(default, pl.len()), *among)).to_series()


@dataclass(frozen=True)
class Roster:
    """Every item's key and source."""

    keys: pl.Series
    sources: pl.Series

    @classmethod
    def named_in(cls, table: Table) -> Self | None:
        """The items that a table names, if it gives their sources."""
        sides = [
            pl.DataFrame({"id": table.keys(name), "source": table.trimmed(source)})
            for name, source in SOURCE_COLUMNS.items()
            if table.has(name, source)
        ]
        if not sides:
            return None
        ids, sources = pl.concat(sides).unique(maintain_order=True)
        return cls(new_keys(ids, sources), sources)

    @cached_property
    def has_sources(self) -> bool:
        return self.sources.n_unique() > 1

    def find(self, ids: pl.Series, sources: pl.Series | None = None) -> pl.Series:
        """Each item's key. It is null if there is none, or if the source is blank and several have the id."""
        return self.keys.gather(self.rows_of(ids, sources)).alias(ids.name)

    def rows_of(self, ids: pl.Series, sources: pl.Series | None = None) -> pl.Series:
        """The places of the keys that `find` gives."""
        if not self.has_sources:
            return pl.Series(places_among(ids, own_ids(self.keys))).cast(pl.UInt32, strict=False)
        known = pl.DataFrame({"id": own_ids(self.keys), "source": self.sources}).with_row_index("row")
        alone = known.filter(pl.col("id").is_unique() & (pl.col("source") != ""))
        known = pl.concat([known, alone.with_columns(source=pl.lit(""))])
        wanted = ids.to_frame("id").with_columns(source=pl.lit("") if sources is None else sources)
        return wanted.join(known, ["id", "source"], "left", maintain_order="left")["row"]

    def keys_in(self, table: Table, name: str) -> pl.Series:
        """The items that a column refers to."""
        ids, sources, column = table.keys(name), self._sources_in(table, name), SOURCE_COLUMNS[name]
        keys = self.find(ids, sources)
        if (unknown := keys.is_null()).any():
            table.refuse(unknown & ~ids.is_in(own_ids(self.keys).implode()), "no item has the id {id}.", id=ids)
            if sources is not None:
                table.refuse(unknown & (sources != ""), "no item of {of} has the id {id}.", id=ids, of=sources)
            table.refuse(unknown, "several sources have the id {id}. Say which in a column {of}.", id=ids, of=column)
        return keys

    def about(self, frame: pl.DataFrame) -> pl.DataFrame:
        """The rows of a table of keys whose items are all here."""
        return frame.filter(names_only(frame, self.keys))

    def about_known(self, table: Table, names: list[str], may_go: pl.Series | bool) -> Table:
        """The table without those of the rows that `may_go` whose item is not here, unless that is all of them."""
        known = pl.repeat(True, len(table), eager=True)
        for name in names:
            ids, sources = table.keys(name), self._sources_in(table, name)
            is_here = ids.is_in(own_ids(self.keys).implode())
            known &= is_here if sources is None else self.find(ids, sources).is_not_null() | (is_here & (sources == ""))
        known |= ~may_go if isinstance(may_go, pl.Series) else not may_go
        if known.all() or not known.any():
            return table
        return table.filter(known).noting(f"Rows about items that are gone were left out: {(~known).sum():,}.")

    def named(self, frame: pl.DataFrame) -> pl.DataFrame:
        """A table as users get it: ids in place of keys and, where there are several, the sources last."""
        columns = [name for name in SOURCE_COLUMNS if name in frame.columns]
        if self.has_sources:
            frame = frame.with_columns(self.sources_of(frame[name]).alias(SOURCE_COLUMNS[name]) for name in columns)
        return frame.with_columns(own_ids(frame[name]) for name in columns)

    def sources_of(self, keys: pl.Series) -> pl.Series:
        return keys.replace_strict(self.keys, self.sources, default="", return_dtype=pl.String)

    def _sources_in(self, table: Table, name: str) -> pl.Series | None:
        return table.trimmed(SOURCE_COLUMNS[name]) if self.has_sources and table.has(SOURCE_COLUMNS[name]) else None
