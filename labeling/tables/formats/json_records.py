"""JSON Lines, and a JSON list of objects, read one object at a time."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import IO, Any

import polars as pl

from labeling.errors import InputError
from labeling.tables import limits
from labeling.tables.formats.frames import frame_table
from labeling.tables.grid import column_names
from labeling.tables.table import Table, column_key
from labeling.tables.values import as_text

BETWEEN = re.compile(r"[\s,\ufeff]*")
# Numbers stay as typed: 1.50 is not 1.5, and a long id loses no digit.
DECODER = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=lambda _: None, strict=False)

Numbered = tuple[int, Any, int]
"""A row's number, its value and its length in the file."""


def read_json(text: IO[str]) -> Iterator[Table]:
    names, rows, records, size = dict[str, str](), list[int](), list[dict[str, Any]](), 0
    for number, record, length in _unwrapped(_values(text)):
        if not isinstance(record, dict):
            raise InputError(f'Row {number} is not a JSON object, such as {{"id": "1", "name": "Ada"}}.')
        rows.append(number)
        records.append(record)
        if (size := size + length) > limits.BATCH_BYTES or len(rows) >= limits.BATCH_ROWS // 4:
            yield _table(rows, records, names)
            rows, records, size = [], [], 0
    yield _table(rows, records, names)


def _table(rows: list[int], records: list[dict[str, Any]], names: dict[str, str]) -> Table:
    """`names` gathers the first spelling of each column, by its key."""
    layouts = {
        keys: tuple(names.setdefault(column_key(name), name) for name in column_names(keys))
        for keys in dict.fromkeys(map(tuple, records))
    }
    limits.check_columns(len(names))
    if any(keys != spelled for keys, spelled in layouts.items()):
        records = [dict(zip(layouts[tuple(record)], record.values(), strict=True)) for record in records]
    cells = {name: _column([record.get(name, "") for record in records], rows) for name in names.values()}
    return Table(frame_table(pl.DataFrame(cells)).cells, pl.Series(rows if cells else [], dtype=pl.Int64))


def _column(cells: list[Any], rows: list[int]) -> pl.Series:
    if set(map(type, cells)) != {str}:
        cells = [cell if type(cell) is str else _nested_text(cell, row) for cell, row in zip(cells, rows, strict=True)]
    try:
        return pl.Series(cells, dtype=pl.String)
    except UnicodeEncodeError:
        # JSON can hold half of a surrogate pair, as when a program cut a text inside an emoji.
        return pl.Series([cell.encode(errors="replace").decode() for cell in cells])


def _nested_text(value: Any, number: int) -> str:
    level = [value]
    for _ in range(limits.JSON_DEPTH):
        inner = (v.values() if isinstance(v, dict) else v for v in level if isinstance(v, dict | list))
        if not (level := list(chain.from_iterable(inner))):
            return as_text(value)
    raise _too_deep(number)


def _too_deep(number: int) -> InputError:
    return InputError(f"Row {number} is nested deeper than the limit of {limits.JSON_DEPTH} levels.")


def _unwrapped(values: Iterator[Numbered]) -> Iterable[Numbered]:
    """A file that is one object around one list of objects, `{"items": [...]}`, means that list."""
    first = list(islice(values, 2))
    if len(first) == 1 and isinstance(whole := first[0][1], dict):
        lists = [value for value in whole.values() if isinstance(value, list) and value]
        tables = [rows for rows in lists if isinstance(rows[0], dict)]
        if len(tables) == 1:
            return ((number, record, 0) for number, record in enumerate(tables[0], 1))
        if len(whole) > 1 and all(isinstance(value, dict | list) for value in whole.values()):
            raise InputError("The JSON must be a list of objects, one for each row (in pandas, orient='records').")
    return chain(first, values)


def _values(text: IO[str]) -> Iterator[Numbered]:
    """The values in a list, numbered by place, or the values one after another, numbered by line."""
    buffer, at, line, count = text.read(limits.BATCH_BYTES), 0, 1, 0
    if in_list := buffer.lstrip().startswith("["):
        at = buffer.index("[") + 1
    open_list = in_list
    while True:
        start = BETWEEN.match(buffer, at).end()  # type: ignore[union-attr]
        if open_list and buffer.startswith("]", start):
            open_list, at = False, start + 1
            continue
        number = count + 1 if in_list else line + buffer.count("\n", at, start)
        try:
            value, end = DECODER.raw_decode(buffer, start)
        except RecursionError:
            raise _too_deep(number) from None
        except json.JSONDecodeError as error:
            cut_short = error.pos > len(buffer) - 10 or error.msg.startswith("Unterminated")
            if cut_short and (more := _more(text, len(buffer) - start, number)):
                buffer, at, line = buffer[start:] + more, 0, number
                continue
            if start == len(buffer) and not open_list:
                return
            cause = (
                error.msg.removesuffix(" at").removesuffix(" starting").lower()
                if buffer[error.pos :].strip()
                else "the file ends too early"
            )
            raise InputError(f"Row {number} is not valid JSON: {cause}.") from None
        count += 1
        limits.check_rows(count)
        yield number, value, end - start
        line, at = number + buffer.count("\n", start, end), end


def _more(text: IO[str], pending: int, number: int) -> str:
    if pending >= limits.ROW_BYTES:
        raise InputError(f"{limits.row_too_long(number)} Save a large table as a plain JSON list or as JSON Lines.")
    return text.read(min(max(pending, limits.BATCH_BYTES), limits.ROW_BYTES - pending))
