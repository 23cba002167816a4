"""Typed tables: Parquet files, and the data frames of polars and pandas."""

import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

import polars as pl

from labeling.errors import InputError
from labeling.tables import limits
from labeling.tables.cells import column_as_text
from labeling.tables.grid import column_names
from labeling.tables.streams import Bounded
from labeling.tables.table import Table
from labeling.tables.values import as_text


def is_pandas(value: object) -> bool:
    """Told by name, since pandas need not be installed."""
    return any(kind.__module__.startswith("pandas") for kind in type(value).__mro__)


def frame_table(frame: pl.DataFrame, first_row: int = 1) -> Table:
    names = column_names(frame.columns)
    cells = pl.DataFrame({name: column_as_text(column) for name, column in zip(names, frame, strict=True)})
    # PostgreSQL cannot store the NUL character, and nobody types one.
    with_nul = [column.name for column in cells if "\0" in column.str.join().item()]
    cells = cells.with_columns(pl.col(with_nul).str.replace_all("\0", "", literal=True))
    return Table(cells, pl.int_range(first_row, first_row + cells.height, eager=True))


def from_pandas(frame: Any) -> pl.DataFrame:
    """Column by column, because `polars.from_pandas` needs pyarrow for text."""
    if any(name is not None and name not in frame.columns for name in frame.index.names):
        frame = frame.reset_index()
    names = column_names([str(name) for name in frame.columns])
    return pl.DataFrame({name: _pandas_column(frame.iloc[:, at]) for at, name in enumerate(names)})


def _pandas_column(column: Any) -> pl.Series:
    if column.dtype.kind in "iufb" and (values := column.to_numpy()).dtype.kind in "iufb":
        return pl.Series(values)
    cells = column.astype(object).where(column.notna(), "").tolist()
    return pl.Series(cells if set(map(type, cells)) <= {str} else list(map(as_text, cells)), dtype=pl.String)


def read_parquet(stream: IO[bytes]) -> Iterator[Table]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.parquet")
        with path.open("wb") as copy:
            shutil.copyfileobj(Bounded(stream), copy)
        try:
            scan = pl.scan_parquet(path, glob=False)
            width = len(column_names(scan.collect_schema().names()))
            limits.check_rows(scan.select(pl.len()).collect().item(), width)
            done = size = 0
            for frame in scan.collect_batches(chunk_size=limits.BATCH_ROWS):
                table = frame_table(frame, done + 1)
                size += sum(int(column.str.len_bytes().cast(pl.Int64).sum()) for column in table.cells)
                limits.check_unpacked(size)
                yield table
                done += len(table)
        except (pl.exceptions.PolarsError, pl.exceptions.PanicException):
            raise InputError("The Parquet file is damaged or cut short.") from None
