"""CSV and TSV, with whichever separator the writer's locale gave them, and lists with one entry a line."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import IO

import polars as pl

from labeling.errors import InputError, quoted
from labeling.tables import formulas, limits
from labeling.tables.grid import BETWEEN, column_names, grid_tables
from labeling.tables.header import HEAD_ROWS, Head, heading_sign, names_a_list
from labeling.tables.streams import SAMPLE_BYTES, open_text
from labeling.tables.table import Table

SEPARATORS = "\t;,|"
UNQUOTED = "\t|"
NAMED = {"tab": "\t", "\\t": "\t", "comma": ",", "semicolon": ";", "space": " ", "none": BETWEEN}
EXCEL_HINT = re.compile(r'"?sep=(.)"?\r?\n', re.IGNORECASE)
LINE_END = re.compile(r"\r\n?|\n")

csv.field_size_limit(max(csv.field_size_limit(), limits.CELL_CHARACTERS))


@dataclass
class Dialect:
    separator: str
    width: int
    """The usual number of cells in a row."""
    spaced: bool
    """Typed by hand as `id, name`: the space belongs to the separator, and a quote may follow it."""
    told: bool
    quoting: bool = True


def read_delimited(stream: IO[bytes], encoding: str, separator: str, header: int | None) -> Iterator[Table]:
    separator = NAMED.get(separator.lower(), separator)
    if len(separator) > 1 or separator in ('"', "\r", "\n"):
        raise InputError(f"The separator is {quoted(separator)}. Give one character, tab or none.")
    with open_text(stream, encoding) as text:
        sample = text.read(SAMPLE_BYTES).replace("\0", "")
    hint = EXCEL_HINT.match(sample)
    dialect = _dialect(sample, separator or (hint[1] if hint else ""), header)
    with open_text(stream, encoding) as text:
        if hint:
            text.readline()
        foreign = False
        for table in grid_tables(_row_batches(text, dialect), header):
            foreign = foreign or formulas.has_bare_formula(table.cells)
            yield table if foreign else _unescaped(table)


def _unescaped(table: Table) -> Table:
    cells = formulas.unescape(table.cells)
    cells.columns = column_names(formulas.unescape_names(cells.columns))
    return replace(table, cells=cells)


def _dialect(sample: str, told: str, header: int | None) -> Dialect:
    """The separator that splits the most rows alike. If none does, or it may be punctuation, each line is a cell."""
    heads = {separator: _head(sample, separator, header or 0) for separator in told or SEPARATORS}
    fits = {separator: _fit(head) for separator, head in heads.items()}
    separator = max(fits, key=fits.__getitem__)
    head, (share, width) = heads[separator], fits[separator]
    lines = LINE_END.split(sample, (header or 0) + HEAD_ROWS)[max(header or 0, 1) - 1 :][:HEAD_ROWS]
    unquoted = re.sub('"[^"]*"', '"', "\n".join(lines))
    spaced = f"{separator} " in unquoted and not re.search(rf'\t|{re.escape(separator)}[^\s"]', unquoted)
    first = next(iter(head.values()), [])
    if spaced and head and not told:
        full = next((number for number, row in head.items() if len(row) == width), 0)
        splits = share >= 0.5 and ((share == 1 and width > 2) or heading_sign(head, full) > 0)
    else:
        splits = bool(told) or share >= 0.5 or len(first) > 1
    if not splits or (len(first) == 1 and not told and (header or names_a_list(first))):
        return Dialect(BETWEEN, 1, spaced=False, told=False)
    return Dialect(separator, width, spaced, bool(told))


def _head(sample: str, separator: str, start: int) -> Head:
    """The first rows. Tabs and bars are split with and without quoting, since one stray quote hides all the rest."""
    heads = []
    for quote in ('"', None) if separator in UNQUOTED else '"':
        lines = io.StringIO(sample, newline="")
        rows = csv.reader(lines, delimiter=separator, quotechar=quote, skipinitialspace=separator != " ")
        heads.append(dict(islice(((at, row) for at, row in enumerate(rows, 1) if at >= start and any(row)), HEAD_ROWS)))
    return max(heads, key=_fit)


def _fit(head: Head) -> tuple[float, int]:
    """The share of the rows that are split into the commonest number of cells, and that number. Titles count less."""
    widths = [len(row) for row in head.values()]
    widths += widths[len(widths) // 2 :] * 3
    counts = Counter(width for width in widths if width > 1)
    width = max(counts, key=lambda width: (counts[width], width), default=1)
    return counts[width] / len(widths) if widths else 1, width


def _row_batches(text: IO[str], dialect: Dialect) -> Iterator[pl.Series]:
    done, size, unfinished = 0, SAMPLE_BYTES, ""
    while True:
        more = text.read(max(size, len(unfinished)))
        more += (last_line := text.readline(limits.ROW_BYTES))
        chunk, rows = unfinished + more.replace("\0", ""), None
        if len(last_line) == limits.ROW_BYTES or len(unfinished) > limits.ROW_BYTES:
            raise limits.row_too_long(done + 1 + (not unfinished) * len(LINE_END.findall(more)))
        if dialect.quoting and '"' in chunk:
            rows, unfinished = _parsed(chunk, dialect, done, is_last=not more)
        if rows is None:
            rows, unfinished = _split(chunk, dialect), ""
        yield rows
        if not more:
            return
        done, size = done + len(rows), min(4 * size, limits.BATCH_BYTES)


def _split(chunk: str, dialect: Dialect) -> pl.Series:
    """With no quotes, a line is a row, and splitting in bulk is several times faster."""
    chunk = chunk.replace("\r\n", "\n").replace("\r", "\n").replace(dialect.separator, BETWEEN)
    chunk = re.sub(f"{BETWEEN} +", BETWEEN, chunk) if dialect.spaced else chunk
    return pl.Series([chunk.removesuffix("\n")]).str.split("\n").explode() if chunk else pl.Series(dtype=pl.String)


def _parsed(chunk: str, dialect: Dialect, done: int, *, is_last: bool) -> tuple[pl.Series | None, str]:
    """The whole rows, and the start of one that runs on. None if the file turns out to quote nothing."""
    buffer, rows, start, lines = io.StringIO(chunk, newline=""), list[str](), 0, 0
    reader = csv.reader(buffer, delimiter=dialect.separator, skipinitialspace=dialect.spaced, strict=True)
    try:
        for row in reader:
            if reader.line_num > lines + 1 and _swallows_rows(chunk[start : buffer.tell()], dialect):
                raise csv.Error("swallowed")
            rows.append(BETWEEN.join(row))
            start, lines = buffer.tell(), reader.line_num
    except csv.Error as error:
        if is_last or "unexpected end" not in str(error):
            _stop_quoting(dialect, LINE_END.split(chunk[start:], 1)[0], str(error), done + len(rows) + 1)
            return None, ""
        buffer.seek(start)
        limits.check_columns(len(next(csv.reader(buffer, delimiter=dialect.separator))))
    return pl.Series(rows, dtype=pl.String), chunk[start:]


def _swallows_rows(record: str, dialect: Dialect) -> bool:
    """Whether each line of a row that spans several would be a whole row by itself, but for two stray quotes."""
    lines = [line for line in LINE_END.split(record) if line]
    if dialect.separator in ",;":
        # Prose has commas too, but a space follows them.
        lines = [line.replace(f"{dialect.separator} ", "") for line in lines]
        if dialect.told or len(lines) + dialect.width < 5:
            return False
    return all(line.count(dialect.separator) + 1 == dialect.width for line in lines)


def _stop_quoting(dialect: Dialect, line: str, cause: str, number: int) -> None:
    """Databases export tabs and bars with no quoting, so there a quote that breaks the rules is only text."""
    if cause == "swallowed" and not dialect.told and dialect.separator in f",;{BETWEEN}":
        raise InputError(
            f"Row {number} opens a quote that closes on a later line, and the lines between look like rows. "
            'If they are, put the cell in quotes and write its own quote as "". If they are one cell, '
            "set the separator, such as to comma."
        )
    if dialect.separator not in ",;" and line.count(dialect.separator) + 1 == dialect.width:
        dialect.quoting = False
    elif "field limit" in cause:
        raise limits.cell_too_long(number)
    else:
        raise InputError(
            f"Row {number} has a quote that is not closed, or text after a closing quote. "
            'Put the whole cell in quotes, and write a quote inside it as "".'
        )
