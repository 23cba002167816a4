"""CSV and TSV, with whichever separator the writer's locale gave them, and lists with one entry a line."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import IO

import numpy as np
import polars as pl

from labeling.errors import InputError, quoted
from labeling.tables import formulas, limits
from labeling.tables.grid import BETWEEN, column_names, grid_tables
from labeling.tables.header import ENOUGH, HEAD_ROWS, documented, heading_signs, style
from labeling.tables.streams import SAMPLE_BYTES
from labeling.tables.table import Table

SEPARATORS = "\t;,|"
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
    notes: tuple[str, ...] = ()
    is_harmless: bool = True
    """So far, no cell is a formula or is guarded against being one."""


def read_delimited(text: IO[str], sample: str, separator: str, header: int | None) -> Iterator[Table]:
    """`sample` is how the text starts."""
    separator = NAMED.get(separator.lower(), separator)
    if len(separator) > 1 or separator in ('"', "\r", "\n"):
        raise InputError(f"The separator is {quoted(separator)}. Give one character, tab or none.")
    if hint := EXCEL_HINT.match(sample := sample.replace("\0", "")):
        text.readline()
    dialect, foreign = _dialect(sample, separator or (hint[1] if hint else ""), header), False
    for table in grid_tables(_row_batches(text, dialect), header):
        foreign = foreign or (not dialect.is_harmless and formulas.has_bare_formula(table.cells))
        yield (table if foreign or dialect.is_harmless else _unescaped(table)).noting(*dialect.notes)


def _unescaped(table: Table) -> Table:
    cells = formulas.unescape(table.cells)
    cells.columns = column_names(formulas.unescape_names(cells.columns))
    return replace(table, cells=cells)


def _dialect(sample: str, told: str, header: int | None) -> Dialect:
    """The separator that splits the most rows alike. If none does, or it may be punctuation, each line is a cell."""
    quoted_cell = rf'(?<![^\r\n{re.escape(told or SEPARATORS)}])( *)("(?:[^"]|"")*+)(?:"|\Z)'
    bare = LINE_END.split(re.sub(quoted_cell, lambda cell: cell[1] + re.sub(r"\W", '"', cell[2][:40]), sample))
    whole = bare[:-1] or bare
    lines = dict(islice(((at, line) for at, line in enumerate(whole, 1) if at >= (header or 0) and line), HEAD_ROWS))
    separator = max(told or SEPARATORS, key=lambda separator: _fit(lines.values(), separator))
    share, width = _fit(lines.values(), separator)
    head = {at: line.replace('"', "").split(separator) for at, line in lines.items()}
    text, first = "\n".join(lines.values()), next(iter(head.values()), [])
    spaced = f"{separator} " in text and not re.search(rf'\t|{re.escape(separator)}[^\s"]', text)
    if spaced:
        full = next((at for at, row in head.items() if len(row) == width))
        splits = share >= 0.5 and ((share == 1 and width > 2) or heading_signs(head, full) >= ENOUGH)
    else:
        splits = share >= 0.5 or len(first) > 1
    if not told and (not splits or (len(first) == 1 and (header or documented(first)))):
        return Dialect(BETWEEN, 1, spaced=False, told=False)
    return Dialect(separator, width, spaced, bool(told))


def _fit(lines: Iterable[str], separator: str) -> tuple[float, int]:
    """The share of the rows that are split into the commonest number of cells, and that number. Titles count less."""
    widths = [line.count(separator) + 1 for line in lines]
    widths += widths[len(widths) // 2 :] * 3
    counts = Counter(width for width in widths if width > 1)
    width = max(counts, key=lambda width: (counts[width], width), default=1)
    return counts[width] / len(widths) if widths else 1, width


def _row_batches(text: IO[str], dialect: Dialect) -> Iterator[pl.Series | pl.DataFrame]:
    done, size, unfinished = 0, SAMPLE_BYTES, ""
    while True:
        more = text.read(max(size, len(unfinished)))
        more += (last_line := text.readline(limits.ROW_BYTES))
        chunk = unfinished + more.replace("\0", "")
        if len(last_line) == limits.ROW_BYTES or len(unfinished) > limits.ROW_BYTES:
            raise limits.row_too_long(done + 1 + (not unfinished) * len(LINE_END.findall(more)))
        lines = (chunk.replace("\r\n", "\n") if "\r" in chunk else chunk).encode(errors="replace")
        rows: pl.Series | pl.DataFrame | None = _regular(lines, dialect) if done and not unfinished else None
        if rows is None and dialect.quoting and '"' in chunk:
            rows, unfinished = _parsed(chunk, dialect, done, is_last=not more)
        if rows is None:
            rows, unfinished = _split(chunk, dialect), ""
        dialect.is_harmless = dialect.is_harmless and formulas.is_harmless(lines, len(rows), dialect.separator)
        yield rows
        if not more:
            return
        done, size = done + len(rows), min(4 * size, limits.BATCH_BYTES)


def _regular(lines: bytes, dialect: Dialect) -> pl.DataFrame | None:
    """Polars reads ten times faster, but forgives too much. So it gets only lines that are each a flawless row."""
    if dialect.spaced or not dialect.quoting or dialect.separator not in SEPARATORS or not 1 < dialect.width <= 200:
        return None
    if not lines.endswith(b"\n") or not _are_flawless(lines, dialect.separator, dialect.width):
        return None
    content = f"{dialect.separator.join(map(str, range(dialect.width)))}\n".encode() + lines
    return pl.read_csv(content, separator=dialect.separator, infer_schema=False, empty_string_is_null=False)


def _are_flawless(lines: bytes, separator: str, width: int) -> bool:
    """Whether each line has `width` cells, and each cell either has no quote or is properly quoted."""
    codes, (between, end, quote) = np.frombuffer(lines, np.uint8), f'{separator}\n"'.encode()
    marks = codes.take(at := np.flatnonzero((codes == between) | (codes == end) | (codes == quote)))
    if (is_quote := marks == quote).any():
        is_inside, quotes = np.logical_xor.accumulate(is_quote), at[is_quote]
        outside = codes.take(np.append(quotes[::2] - 1, quotes[1::2] + 1))
        if (is_inside & (marks == end)).any() or not np.isin(outside, (between, end, quote)).all():
            return False
        marks = marks[~(is_quote | is_inside)]
    return b"\r" not in lines and marks.tobytes() == f"{separator * (width - 1)}\n".encode() * (len(marks) // width)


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
                if not dialect.told or dialect.separator not in ",;":
                    raise csv.Error("swallowed")
                note = f"Row {done + len(rows) + 1} has a cell whose lines look like rows. Are its quotes stray?"
                dialect.notes = dialect.notes or (note,)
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
    all_quoted = record.startswith('"') and record.rstrip().endswith('"') and f'"{dialect.separator}"' in record
    # Prose has commas too, but a space follows them.
    between = re.escape(dialect.separator) + "(?! )" * (dialect.separator in ",;" and not dialect.spaced)
    rows = [re.split(between, line) for line in LINE_END.split(record.replace('"', "")) if line]
    if all_quoted or any(len(row) != dialect.width for row in rows):
        return False
    # Two lines of two cells come about by chance, so they must also look alike.
    is_small = dialect.separator in ",;" and len(rows) + dialect.width < 5
    return not is_small or any(len(set(map(style, column))) == 1 for column in zip(*rows, strict=True))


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
