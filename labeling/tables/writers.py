"""Writing tables from batches of rows, so that memory does not grow with their length."""

import io
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Literal

import numpy as np
import polars as pl

from labeling.errors import InputError, quoted
from labeling.tables import formulas, limits
from labeling.tables.workbook import write_workbook

LIKE_ROWS = r"[\r\n].*,(?:[^ ]|$)|,(?:[^ ].*)?[\r\n]"

Quoting = Literal["never", "necessary", "always"]
Batches = Iterable[pl.DataFrame]
"""Frames with the same columns. There is at least one, though it may have no rows."""


def _csv(batches: Batches) -> Iterator[bytes]:
    """Each batch is written in the cheapest way that has not failed yet."""
    ways = [_unquoted, _unguarded]
    for place, batch in enumerate(batches):
        lines = None
        while place and ways and (lines := ways[0](batch)) is None:
            del ways[0]
        yield lines or _guarded(batch, with_header=place == 0)


def _unquoted(batch: pl.DataFrame) -> bytes | None:
    lines = _lines(batch, "never")
    commas = np.count_nonzero(np.frombuffer(lines, np.uint8) == ord(","))
    is_whole = commas == batch.height * (batch.width - 1) and b'"' not in lines
    return lines if is_whole and formulas.is_harmless(lines, batch.height) else None


def _unguarded(batch: pl.DataFrame) -> bytes | None:
    lines = _lines(batch, "necessary")
    return lines if formulas.is_harmless(lines, batch.height) else None


def _guarded(batch: pl.DataFrame, *, with_header: bool) -> bytes:
    texts = formulas.whole_texts(batch)
    safe = formulas.escape(batch, texts)
    safe.columns = formulas.escape_names(batch.columns)
    # A cell whose lines could pass for rows is told from two stray quotes by the quotes around its neighbours.
    like_rows = any(batch[name].str.contains(LIKE_ROWS).any() for name in formulas.holding(texts, "\r\n"))
    return _lines(safe, "always" if like_rows else "necessary", with_header=with_header)


def _lines(batch: pl.DataFrame, quoting: Quoting, *, with_header: bool = False) -> bytes:
    batch = batch.with_columns(pl.col(pl.Boolean).cast(pl.Int8))
    if quoting != "never":
        batch = batch.with_columns(pl.col(pl.String).replace("", None))
    batch.write_csv(file := io.BytesIO(), include_header=with_header, quote_style=quoting)
    return file.getvalue()


def _json_lines(batches: Batches) -> Iterator[bytes]:
    return (batch.write_ndjson().encode() for batch in batches)


def _parquet(batches: Batches) -> Iterator[bytes]:
    with tempfile.TemporaryDirectory() as folder:
        parts = []
        for place, batch in enumerate(batches):
            parts.append(Path(folder, f"{place}.parquet"))
            batch.write_parquet(parts[-1], compression="lz4")
        pl.scan_parquet(parts, glob=False).sink_parquet(whole := Path(folder, "whole.parquet"))
        yield from _chunks(whole)


def _xlsx(batches: Batches) -> Iterator[bytes]:
    """Written whole before any of it is sent, since the last row may be one that Excel cannot hold."""
    with tempfile.TemporaryDirectory() as folder:
        write_workbook(batches, path := Path(folder, "table.xlsx"))
        yield from _chunks(path)


def _chunks(path: Path) -> Iterator[bytes]:
    with path.open("rb") as file:
        while chunk := file.read(limits.MB):
            yield chunk


@dataclass(frozen=True)
class Format:
    content_type: str
    write: Callable[[Batches], Iterator[bytes]]


# In the order in which pages offer them. CSV has to change cells that look like formulas, so xlsx leads.
FORMATS = {
    "xlsx": Format("application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", _xlsx),
    "csv": Format("text/csv; charset=utf-8", _csv),
    "jsonl": Format("application/x-ndjson", _json_lines),
    "parquet": Format("application/vnd.apache.parquet", _parquet),
}


def stream_table(table: pl.DataFrame | Batches, format: str = "csv") -> Iterator[bytes]:
    if format not in FORMATS:
        raise InputError(f"There is no format {quoted(format)}. Choose from {', '.join(FORMATS)}.")
    if isinstance(table, pl.DataFrame):
        table = table.iter_slices(limits.BATCH_ROWS) if table.height else [table]
    return FORMATS[format].write(table)


def write_table(table: pl.DataFrame | Batches, path: Path, format: str = "") -> None:
    """Write in this format, or that of the name's ending, or CSV. A failure leaves no half-written file."""
    suffix = path.suffix.lower().removeprefix(".")
    write_whole(stream_table(table, format or (suffix if suffix in FORMATS else "csv")), path)


def write_whole(chunks: Iterable[bytes], path: Path) -> None:
    with whole_file(path) as file:
        file.writelines(chunks)


@contextmanager
def whole_file(path: Path) -> Iterator[IO[bytes]]:
    """What is written takes the place of the file only once it is complete."""
    if path.exists() and not path.is_file():
        # A pipe or a device, such as /dev/stdout, must be written to and not replaced.
        with path.open("wb") as file:
            yield file
        return
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        with (draft := Path(folder, "draft")).open("wb") as file:
            yield file
        draft.replace(path)
