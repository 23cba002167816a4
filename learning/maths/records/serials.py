"""Columns that only number the rows, such as keys and time stamps. They would make every duplicate look different."""

import polars as pl

from labeling.tables.table import quoted

_LEAST_ROWS = 50


def serial_columns(content: pl.DataFrame) -> tuple[str, ...]:
    """The columns that hold a code in every row, and never the same digits twice."""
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
    if not column.str.contains(r"^\S*\d\S*$|^[^\p{L}]*\d[^\p{L}]*$").all():
        return False
    digits = column.str.replace_all(r"\D", "")
    return digits.n_unique() == len(digits)
