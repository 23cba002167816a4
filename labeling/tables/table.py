"""A table of text that remembers where in its file each row stood."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import chain, count
from typing import Any

import polars as pl

from labeling.errors import InputError, listed, quoted

_CACHED_CELLS = 50_000


@lru_cache(maxsize=1024)
def column_key(name: str) -> str:
    """A column's name apart from case and spacing: `Query ID` and `query_id` are one column."""
    return re.sub(r"[\s_-]+", "_", name.strip().lower())


def trimmed(cells: pl.Series) -> pl.Series:
    """Without the spaces around them. Most columns have nothing to trim, and a long one is then not copied."""
    parts = (cells.slice(start, _CACHED_CELLS) for start in range(0, len(cells), _CACHED_CELLS))
    is_trim = all(part.str.strip_chars().str.len_bytes().sum() == part.str.len_bytes().sum() for part in parts)
    return cells if is_trim else cells.str.strip_chars()


@dataclass(frozen=True)
class Table:
    """Every cell is text, and a blank one is the empty string. `rows` counts as a spreadsheet would."""

    cells: pl.DataFrame
    rows: pl.Series
    notes: tuple[str, ...] = ()

    @classmethod
    def joined(cls, batches: Iterable["Table"]) -> "Table":
        parts = list(batches)
        return cls(
            # Rows are gathered ten times faster from one chunk than from many.
            pl.concat([part.cells for part in parts], how="diagonal", rechunk=True).fill_null(""),
            pl.concat([part.rows for part in parts]),
            tuple(dict.fromkeys(note for part in parts for note in part.notes)),
        )

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def columns(self) -> list[str]:
        return self.cells.columns

    def head(self, count: int) -> "Table":
        return replace(self, cells=self.cells.head(count), rows=self.rows.head(count))

    def filter(self, keep: pl.Series) -> "Table":
        if keep.all():
            return self
        return replace(self, cells=self.cells.filter(keep), rows=self.rows.filter(keep))

    def noting(self, *notes: str) -> "Table":
        return replace(self, notes=self.notes + notes)

    def find(self, *names: str) -> str | None:
        """The file's own spelling of the first of these columns that it has."""
        spelled = {column_key(column): column for column in self.columns}
        return next((spelled[key] for name in names if (key := column_key(name)) in spelled), None)

    def has(self, *names: str) -> bool:
        return all(self.find(name) for name in names)

    def require(self, name: str) -> str:
        if (column := self.find(name)) is None:
            raise InputError(f"The column {quoted(name)} is missing. The file has {listed(self.columns)}.")
        return column

    def trimmed(self, name: str) -> pl.Series:
        return trimmed(self.cells[self.require(name)].alias(name))

    def keys(self, name: str) -> pl.Series:
        """A column of ids or names to join on, so never blank."""
        keys = self.trimmed(name)
        self.refuse(keys == "", "{column} is blank.", column=name)
        return keys

    def refuse(self, bad: pl.Series, problem: str, **values: pl.Series | str) -> None:
        """Raise for the first bad row, with the problem's `{names}` filled in from that row."""
        if bad.any():
            at = bad.arg_true()[0]
            raise InputError(f"Row {self.rows[at]}: {problem.format_map(_values_at(values, at))}")

    def refuse_repeats(self, keys: Sequence[pl.Series], problem: str, **values: pl.Series | str) -> None:
        """Raise if two rows have the same keys, naming both rows."""
        frame = pl.DataFrame({str(place): key for place, key in enumerate(keys)})
        # Hashes need a fraction of the memory of the keys, and nearly always settle it.
        if frame.hash_rows().n_unique() == len(self):
            return
        rows = frame.with_columns(row=self.rows).select(pl.col("row").first().over(frame.columns)).to_series()
        if (repeated := rows != self.rows).any():
            self.refuse(repeated, f"{problem} See row {rows.filter(repeated)[0]}.", **values)


def _values_at(values: Mapping[str, Any], at: int) -> dict[str, str]:
    return {name: quoted(value if isinstance(value, str) else value[at]) for name, value in values.items()}


def unused_name(name: str, columns: Iterable[str]) -> str:
    """A name for a column that we add to a user's table, which may have one like it already."""
    taken = set(map(column_key, columns))
    return next(free for free in chain([name], (f"{name}_{n}" for n in count(2))) if free not in taken)
