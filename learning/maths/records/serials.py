"""Columns that only number the rows, such as keys and time stamps. They would make every duplicate look different."""

import polars as pl

from labeling.errors import quoted

_LEAST_ROWS, _FIRST_ROWS = 10, 2000
_NUMBERED = r"^[^\s\d]*(\d{1,18})$"
_MADE_BY_MACHINE = r"(?i)^[0-9a-f-]{24,}$|^[\d./-]{8,10}[ T]\d\d?:\d\d"
"""A UUID or a hash, or a date with a time."""


def serial_columns(content: pl.DataFrame) -> tuple[str, ...]:
    """A unique value in each row is not enough: in a table with no duplicates, phone numbers are unique too."""
    if content.height < _LEAST_ROWS:
        return ()
    serial = tuple(column.name for column in content if _may_be_serial(column.head(_FIRST_ROWS)) and _is_serial(column))
    if not serial or len(serial) == content.width:
        return ()
    # If the other columns hardly tell the rows apart, the code is what the rows are about.
    return serial if content.drop(serial).n_unique() > content.height / 4 else ()


def serial_notes(columns: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(f"The column {quoted(name)} has another code in every row, so it is not compared." for name in columns)


def _may_be_serial(cells: pl.Series) -> bool:
    """A few rows rule out most columns, which are then not read to their end."""
    return cells.str.contains(f"{_NUMBERED}|{_MADE_BY_MACHINE}").all() and cells.n_unique() == len(cells)


def _is_serial(column: pl.Series) -> bool:
    if column.str.contains(_MADE_BY_MACHINE).all():
        return column.n_unique() == len(column)
    numbers = column.str.extract(_NUMBERED).cast(pl.Int64, strict=False)
    if numbers.has_nulls() or numbers.n_unique() < len(numbers):
        return False
    return bool(numbers.sort().diff().median() == 1)
