"""Columns that are read as one, because sources have different names for the same thing.

The role `same:title` makes a column part of `title`. The cells stay as they came, so the role can change at any time.
"""

from collections.abc import Mapping

import polars as pl

JOINED = "same:"


def target_of(role: str) -> str:
    """The column that this role joins a column to, or the empty string."""
    return role.removeprefix(JOINED) if role.startswith(JOINED) else ""


def parts_of(roles: Mapping[str, str]) -> dict[str, list[str]]:
    """Each column that is read under its own name, and all that it is made of, in the files' order."""
    parts: dict[str, list[str]] = {name: [] for name, role in roles.items() if not target_of(role)}
    for name, role in roles.items():
        parts.get(target_of(role) or name, []).append(name)
    return parts


def joined_cells(cells: pl.DataFrame, roles: Mapping[str, str]) -> pl.DataFrame:
    if not any(map(target_of, roles.values())):
        return cells
    return pl.DataFrame({name: run_together(cells, parts) for name, parts in parts_of(roles).items()})


def run_together(cells: pl.DataFrame, names: list[str]) -> pl.Series:
    if len(names) == 1:
        return cells[names[0]]
    filled = (pl.lit(cells[name].replace("", None)) for name in names)
    return pl.select(pl.concat_str(*filled, separator=" ", ignore_nulls=True)).to_series()


def joined_row(row: Mapping[str, str], roles: Mapping[str, str]) -> dict[str, str]:
    return {name: " ".join(filter(None, map(row.get, parts))) for name, parts in parts_of(roles).items()}
