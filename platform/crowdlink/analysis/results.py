"""What the Python API returns: tables, in the kind of data frame that it was given."""

import io
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import IO, Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from labeling.contents.roster import Roster
from labeling.tables.addresses import database_at
from labeling.tables.formats.frames import is_pandas
from labeling.tables.reader import Source
from labeling.tables.table import column_key
from labeling.tables.writers import whole_file, write_table, write_whole

Frame = Any
"""A pandas data frame if one was given, and otherwise a polars one."""

SCORES, SCORES_FILE = "scores", "scores.npz"

# Ids that were given as integers come back as integers, so that they join with the caller's table.
ID_FAMILIES = (
    ("id", "left", "right", "item", "left_id", "right_id"),
    ("worker",),
    ("query",),
    ("candidate",),
    ("query_id",),
    ("candidate_id",),
)


@dataclass(frozen=True)
class FrameKind:
    pandas: bool = False
    integers: frozenset[str] = frozenset()

    @classmethod
    def of(cls, *sources: Source, id_column: str | None = None) -> "FrameKind":
        given = {column_key(name) for source in sources for name in _integer_columns(source)}
        if id_column and column_key(id_column) in given:
            given.add("id")
        integers = frozenset(name for family in ID_FAMILIES if given.intersection(family) for name in family)
        return cls(any(map(is_pandas, sources)), integers)

    def convert(self, frame: pl.DataFrame) -> Frame:
        for name in self.integers.intersection(frame.columns):
            numbers = frame[name].cast(pl.Int64, strict=False)
            if numbers.cast(pl.String).equals(frame[name]):
                frame = frame.with_columns(numbers)
        if not self.pandas:
            return frame
        # Imported here since pandas is optional. `to_pandas` would need pyarrow too.
        import pandas

        return pandas.DataFrame({column.name: column.to_numpy() for column in frame})


def _integer_columns(source: Source) -> Iterable[str]:
    if isinstance(source, pl.DataFrame):
        return [name for name, dtype in source.schema.items() if dtype.is_integer()]
    if is_pandas(source):
        return [str(name) for name, dtype in source.dtypes.items() if dtype.kind in "iu"]
    return []


@dataclass(frozen=True, eq=False, repr=False)
class Results(Mapping[str, Frame]):
    """Tables by name, as `results.entities` or `results["entities"]`, with a summary and notes in plain words."""

    tables: dict[str, pl.DataFrame]
    summary: str
    notes: tuple[str, ...] = ()
    kind: FrameKind = field(default_factory=FrameKind)
    charts: dict[str, str] = field(default_factory=dict)
    """SVG pictures by name."""
    scores: Mapping[str, NDArray[Any]] = field(default_factory=dict)
    """What the content said of the pairs. A run that takes these results as its `previous` goes on from it."""

    def __getitem__(self, name: str) -> Frame:
        return self.kind.convert(self.tables[name])

    def __getattr__(self, name: str) -> Frame:
        if name.startswith("_") or name not in self.tables:
            raise AttributeError(f"These results have no table {name!r}.")
        return self[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self.tables)

    def __len__(self) -> int:
        return len(self.tables)

    def __repr__(self) -> str:
        return f"<Results with {', '.join(self)}: {self.summary}>"

    def named_by(self, roster: Roster) -> "Results":
        """With ids and sources in place of keys, in the tables that are ours."""
        named = {
            name: roster.named(self.tables[name]) for name in ("answers", "entities", "pairs") if name in self.tables
        }
        return replace(self, tables=self.tables | named)

    def save(self, folder: str | Path, format: str = "csv") -> list[Path]:
        """Write each table and chart into the folder, and return their paths.

        Given a database's address, it writes new tables there, and returns their names.
        """
        if database := database_at(folder):
            self._write_scores(scores := io.BytesIO())
            return list(map(Path, database.write(self.tables, {SCORES: scores.getbuffer()} if self.scores else {})))
        paths = []
        for name, table in self.tables.items():
            paths.append(Path(folder, f"{name}.{format}"))
            write_table(table, paths[-1], format)
        for name, svg in self.charts.items():
            paths.append(Path(folder, f"{name}.svg"))
            write_whole([svg.encode()], paths[-1])
        if self.scores:
            with whole_file(Path(folder, SCORES_FILE)) as file:
                self._write_scores(file)
        return paths

    def _write_scores(self, file: IO[bytes]) -> None:
        np.savez(file, allow_pickle=False, **self.scores)


def counted(number: int, one: str, many: str = "") -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"
