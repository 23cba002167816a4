"""Columns that only number the rows, such as keys and time stamps. They would make every duplicate look different."""

import polars as pl

from labeling.errors import quoted

_LEAST_ROWS = 10
_MADE_BY_MACHINE = r"(?i)^[0-9a-f-]{24,}$|^[\d./-]{8,10}[ T]\d\d?:\d\d"
"""A UUID or a hash, or a date with a time."""


def serial_columns(content: pl.DataFrame) -> tuple[str, ...]:
    """A unique value in each row is not enough: in a table with no duplicates, phone numbers are unique too."""
    if content.height < _LEAST_ROWS:
        return ()
    serial = tuple(column.name for column in content if _is_serial(column))
    if not serial or len(serial) == content.width:
        return ()
    # If the other columns hardly tell the rows apart, the code is what the rows are about.
    return serial if content.drop(serial).n_unique() > content.height / 4 else ()


def serial_notes(columns: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(f"The column {quoted(name)} has another code in every row, so it is not compared." for name in columns)


def _is_serial(column: pl.Series) -> bool:
    if column.str.contains(_MADE_BY_MACHINE).all():
        return column.n_unique() == len(column)
    numbers = column.str.extract(r"^[^\s\d]*(\d{1,18})$").cast(pl.Int64, strict=False)
    if numbers.has_nulls() or numbers.n_unique() < len(numbers):
        return False
    return bool(numbers.sort().diff().median() == 1)
