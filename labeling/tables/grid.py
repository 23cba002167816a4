"""From a grid of cells, as in a CSV file or a sheet, to tables: naming the columns and fitting the rows to them."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

import polars as pl

from labeling.errors import InputError, quoted
from labeling.tables import limits
from labeling.tables.header import HEAD_ROWS, Head, header_row
from labeling.tables.table import Table, column_key

UNNAMED = "unnamed column"
BETWEEN = "\0"
"""A grid comes in batches of text, each row with this between its cells. No cell holds one."""
TOTALS = r"(?i)^\W*(grand |sub)?(totals?|sum|summe)[\W\d]*\x00[\W\d]*\d\W*$"


def column_names(header: Sequence[str]) -> list[str]:
    """The names as typed, without the spaces around them."""
    limits.check_columns(len(header))
    header = [name.encode(errors="replace").decode() for name in header]
    names = [" ".join(name.replace("\0", "").split()) or f"{UNNAMED} {at}" for at, name in enumerate(header, 1)]
    seen = set()
    for name in names:
        limits.check_name(name)
        if column_key(name) in seen:
            raise InputError(f"Two columns are called {quoted(name)}. Rename one.")
        # Polars would take such a name for a pattern.
        if name == "*" or (name.startswith("^") and name.endswith("$")):
            raise InputError(f"A column cannot be called {quoted(name)}. Rename it.")
        seen.add(column_key(name))
    return names


def grid_tables(batches: Iterable[pl.Series | pl.DataFrame], told: int | None) -> Iterator[Table]:
    """`told` is the number of the header's row, or 0 if there is none. A batch may be split into cells already."""
    rest, first = _numbered(batches), pl.DataFrame()
    for numbers, batch in rest:
        first = pl.concat([first, _filled_rows(numbers, batch, told or 0)])
        if len(first) >= HEAD_ROWS or first["text"].str.len_bytes().sum() > limits.BATCH_BYTES * 4:
            break
    head = {number: text.split(BETWEEN, limits.COLUMNS) for number, text, *_ in first.head(HEAD_ROWS).iter_rows()}
    if told and told not in head:
        raise InputError(f"Row {told} cannot be the header: it is empty, or the file ends before it.")
    if not head:
        raise InputError("The file is empty.")
    at, notes = header_row(head) if told is None else (told, [])
    header = head[at] if at else _made_up_header(head, first["width"].head(HEAD_ROWS).to_list())
    named = max(place for place, name in enumerate(header, 1) if name.strip())
    # Mechanical Turk and a few other programs end a row at its last value. Elsewhere, a short row has lost a separator.
    short = sum(1 < len(row) < named for number, row in head.items() if number > at)
    least = 0 if "HITId" in header or 2 * short > sum(number > at for number in head) else named
    first = first.filter(pl.col("row") > at)
    for numbers, batch in chain([(first["row"], first["text"])], rest):
        is_split = isinstance(batch, pl.DataFrame) and batch.width == named
        rows = _filled_rows(numbers.tail(1), batch.tail(1), 0) if is_split else _filled_rows(numbers, batch, 0)
        _refuse_misfits(rows, least, named, len(header))
        sums = rows.tail(1).filter(pl.col("text").str.contains(TOTALS))["row"]
        notes += [f"Row {row} looks like a line of totals, but was read as data. If it is, delete it." for row in sums]
        width = max([named, *rows["width"].top_k(1)])
        names = column_names(header[:width])
        for table in _tables(numbers, batch, names) if is_split else _tables(rows["row"], rows["text"], names):
            yield _without_empty_unnamed(table.noting(*notes))


def _tables(numbers: pl.Series, batch: pl.Series | pl.DataFrame, names: list[str]) -> Iterator[Table]:
    size = min(limits.BATCH_ROWS, limits.BATCH_BYTES // len(names))
    for start in range(0, len(batch), size):
        part = batch.slice(start, size)
        if isinstance(part, pl.Series):
            part = part.str.split_exact(BETWEEN, len(names) - 1).struct.unnest().fill_null("")
        part.columns = names
        yield Table(part, numbers.slice(start, size))


def _numbered(batches: Iterable[pl.Series | pl.DataFrame]) -> Iterator[tuple[pl.Series, pl.Series | pl.DataFrame]]:
    done = 0
    for batch in batches:
        limits.check_rows(done + len(batch))
        yield pl.int_range(done + 1, done + 1 + len(batch), eager=True).alias("row"), batch
        done += len(batch)


def _filled_rows(numbers: pl.Series, batch: pl.Series | pl.DataFrame, start: int) -> pl.DataFrame:
    """Each with its number, its length in cells, and its width: the place of the last cell that holds something."""
    if isinstance(batch, pl.DataFrame):
        batch = batch.select(pl.concat_str(pl.all(), separator=BETWEEN)).to_series()
    rows, text = pl.DataFrame({"row": numbers, "text": batch}), pl.col("text")
    rows = rows.with_columns(length=text.str.count_matches(BETWEEN, literal=True) + 1)
    for length in rows["length"].filter(rows["length"] > limits.PADDED_COLUMNS):
        limits.check_columns(length)
    rows = rows.filter(pl.col("row") >= start, text.str.contains(r"[^\s\x00]")).with_columns(
        width=text.str.strip_chars_end(f"{BETWEEN} \t\r\n\xa0").str.count_matches(BETWEEN, literal=True) + 1
    )
    for width in rows["width"].top_k(1):
        limits.check_columns(width)
    return rows


def _made_up_header(head: Head, widths: list[int]) -> list[str]:
    rows = list(head.values())
    names = [f"column {place}" for place in range(1, max(widths) + 1)]
    if len(names) == 1:
        names = ["url" if all(row[0].startswith(("http://", "https://")) for row in rows) else "name"]
    return names + [""] * (max(map(len, rows)) - len(names))


def _refuse_misfits(rows: pl.DataFrame, least: int, named: int, room: int) -> None:
    """Cells past the last heading are a column with no name, unless the row is longer than the header's."""
    length, width = pl.col("length"), pl.col("width")
    misfits = rows.filter((length < least) | ((width > named) & (length > room) & (room <= limits.COLUMNS)))
    for number, count in misfits.head(1).select("row", "length").iter_rows():
        raise InputError(
            f"Row {number} has too {'few' if count < least else 'many'} cells: {count} where the header has {named}. "
            "Look for a missing heading, separator or quote, or a stray one. Or set the header and the separator."
        )


def _without_empty_unnamed(table: Table) -> Table:
    unnamed = [name for name in table.columns if name.startswith(UNNAMED)]
    empty = [name for name in unnamed if not table.cells[name].str.contains(r"\S").any()]
    return Table(table.cells.drop(empty), table.rows, table.notes)
