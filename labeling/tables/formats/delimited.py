"""CSV and TSV, with whichever separator the writer's locale gave them."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import IO

import polars as pl

from labeling.errors import InputError
from labeling.tables import formulas, limits
from labeling.tables.header import HEAD_ROWS, Row, column_names, grid_tables
from labeling.tables.streams import SAMPLE_BYTES, open_text
from labeling.tables.table import Table

SEPARATORS = "\t;,|"
EXCEL_HINT = re.compile(r'"?sep=(.)"?\r?\n', re.IGNORECASE)

csv.field_size_limit(max(csv.field_size_limit(), limits.CELL_CHARACTERS))


def read_delimited(stream: IO[bytes], encoding: str) -> Iterator[Table]:
    with open_text(stream, encoding, by_lines=True) as text:
        head = text.read(SAMPLE_BYTES)
    if head.count("\0") > len(head) / 50:
        raise InputError("The file is not CSV, xlsx, JSON, JSON Lines, Parquet or a zip of web pages.")
    hint = EXCEL_HINT.match(head)
    separator = hint[1] if hint else max(SEPARATORS, key=lambda separator: _fit(head, separator))
    # Typed by hand as `id, name`: the space belongs to the separator, and a quote may follow it.
    unspaced = head.count(separator) - head.count(f"{separator} ") - head.count(f'{separator}"')
    spaced = not unspaced and f"{separator} " in head.partition("\n")[0]
    with open_text(stream, encoding, by_lines=True) as text:
        if hint:
            text.readline()
        foreign = False
        for table in grid_tables(_row_batches(text, separator, spaced)):
            foreign = foreign or formulas.has_bare_formula(table.cells)
            yield table if foreign else _unescaped(table)


def _unescaped(table: Table) -> Table:
    cells = formulas.unescape(table.cells)
    cells.columns = column_names(formulas.unescape_names(cells.columns))
    return replace(table, cells=cells)


def _fit(head: str, separator: str) -> tuple[float, int, bool]:
    """How many of the first rows this separator splits into the same number of cells, and that number."""
    rows = islice(csv.reader(io.StringIO(head, newline=""), delimiter=separator, skipinitialspace=True), HEAD_ROWS)
    widths = [len(row) for row in rows if row]
    counts = Counter(width for width in widths if width > 1)
    width = max(counts, key=lambda width: (counts[width], width), default=1)
    # Among the rows of a one-column file, a few may hold a separator by chance.
    if widths[:1] == [1] and counts[width] < max(2, 0.4 * len(widths)):
        return 0, 1, separator == ","
    return counts[width] / max(len(widths), 1), width, False


def _row_batches(text: IO[str], separator: str, spaced: bool) -> Iterator[list[Row] | pl.Series]:
    done = 0
    size = SAMPLE_BYTES
    while lines := text.readlines(size):
        batch: list[Row] | pl.Series
        if spaced or '"' in "".join(lines):
            batch = _parsed(lines, text, separator, spaced, done)
        else:
            # With no quotes, a line is a row, and splitting in bulk is several times faster.
            batch = pl.Series(lines).str.strip_chars_end("\r\n").str.split(separator)
        yield batch
        done += len(batch)
        size = min(limits.BATCH_BYTES, size * limits.BATCH_ROWS // len(lines) + 1)


def _parsed(lines: list[str], more: IO[str], separator: str, spaced: bool, done: int) -> list[Row]:
    """The rows that start on these lines. The last may run on into the lines that follow."""
    reader = csv.reader(chain(lines, more), delimiter=separator, skipinitialspace=spaced, strict=True)
    rows: list[Row] = []
    try:
        for row in reader:
            rows.append(row)
            if reader.line_num >= len(lines):
                break
    except csv.Error as error:
        number = done + len(rows) + 1
        if "field limit" in str(error):
            raise limits.cell_too_long(number) from None
        raise InputError(
            f"Row {number} has a quote that is not closed, or text after a closing quote. "
            'Put the whole cell in quotes, and write a quote inside it as "".'
        ) from None
    return rows
