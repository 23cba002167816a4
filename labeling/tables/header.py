"""From a grid of cells, as in a CSV file or a sheet, to tables: finding the header and fitting the rows."""

import statistics
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

import polars as pl

from labeling.errors import InputError, quoted
from labeling.tables import limits
from labeling.tables.table import Table, column_key

Row = Sequence[str]
HEAD_ROWS = 60
UNNAMED = "unnamed column"
FAMILIAR = {"id", "name", "title", "text", "url", "worker", "left", "right", "query", "candidate", "item"}


def column_names(header: Row) -> list[str]:
    """The names as typed, without the spaces around them."""
    limits.check_columns(len(header))
    header = [name.encode(errors="replace").decode() for name in header]
    names = [" ".join(name.replace("\0", "").split()) or f"{UNNAMED} {at}" for at, name in enumerate(header, 1)]
    seen = set()
    for name in names:
        if column_key(name) in seen:
            raise InputError(f"Two columns are called {quoted(name)}. Rename one.")
        # Polars would take such a name for a pattern.
        if name == "*" or (name.startswith("^") and name.endswith("$")):
            raise InputError(f"A column cannot be called {quoted(name)}. Rename it.")
        seen.add(column_key(name))
    return names


def header_position(head: Sequence[Row]) -> int:
    """The row with the most familiar names, or else the first that spans the table, since titles are narrower."""
    filled = [at for at, row in enumerate(head) if _width(row)]
    width = statistics.median_low(_width(head[at]) for at in filled[len(filled) // 2 :])
    spanning = next(at for at in filled if _width(head[at]) >= width)
    familiar = {at: len(FAMILIAR.intersection(column_key(cell[:20]) for cell in head[at])) for at in filled}
    for at in filled:
        set_apart = at <= spanning + 5 and not _width(head[at - 1])
        # Lower down, one familiar word may be data: `ID` is also Idaho.
        if at > spanning and not set_apart and familiar[at] == 1:
            familiar[at] = 0
    return max(filled, key=familiar.__getitem__) if any(familiar.values()) else spanning


def grid_tables(batches: Iterable[list[Row] | pl.Series]) -> Iterator[Table]:
    """Batches of rows as tables. After the first, a batch may come as a column of lists."""
    rest = iter(batches)
    first: list[Row] = []
    done = 0
    for batch in rest:
        first += list(batch) if isinstance(batch, list) else batch.to_list()
        start = next((at for at, row in enumerate(first) if _width(row)), len(first))
        done, first = done + start, first[start:]
        limits.check_rows(done)
        if len(first) >= 5:
            break
    if not first:
        raise InputError("The file is empty.")
    at = header_position(first[:HEAD_ROWS])
    names = column_names(first[at][: _width(first[at])])
    done += at + 1
    notes = (f"Row {done} was taken as the header, and the rows above it as a title.",) if at else ()
    for batch in chain([first[at + 1 :]], rest):
        limits.check_rows(done + len(batch), len(names))
        rows = pl.int_range(done + 1, done + 1 + len(batch), eager=True)
        yield Table(_fitted(batch, names, done + 1), rows, notes)
        done += len(batch)


def _width(row: Row) -> int:
    return next((at for at in range(len(row), 0, -1) if row[at - 1].strip()), 0)


def _fitted(batch: list[Row] | pl.Series, names: list[str], first_row: int) -> pl.DataFrame:
    if isinstance(batch, pl.Series):
        if (batch.list.len() == len(names)).all():
            return pl.DataFrame({name: batch.list.get(at) for at, name in enumerate(names)})
        batch = batch.to_list()
    if set(map(len, batch)) - {len(names)}:
        blank = [""] * len(names)
        batch = [_fitted_row(row, blank, number) for number, row in enumerate(batch, first_row)]
    return pl.DataFrame(list(zip(*batch, strict=True)), dict.fromkeys(names, pl.String), orient="col")


def _fitted_row(row: Row, blank: Row, number: int) -> Row:
    width = _width(row)
    if not width:
        return blank
    if len(row) < len(blank) or width > len(blank):
        kind, count = ("few", len(row)) if len(row) < len(blank) else ("many", width)
        raise InputError(
            f"Row {number} has too {kind} cells: {count} where the header has {len(blank)}. "
            "Look for a missing or stray separator or quote."
        )
    return row[: len(blank)]
