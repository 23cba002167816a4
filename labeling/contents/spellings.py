"""Ids and names that differ only in ways that nobody sees, or that a program brought about, are one."""

from collections.abc import Iterable
from dataclasses import replace

import polars as pl

from labeling.tables.table import Table

INVISIBLE = "[\u00ad\u200b\u200e\u200f\u2060\ufeff]"
UNUSUAL = r"[^ -~]|  |\.0+$"


def plain(texts: pl.Series) -> pl.Series:
    """With composed accents, ordinary spaces and digits, and 2 for the 2.0 that a column with a blank makes of it."""
    spaced = texts.str.normalize("NFC").str.replace_all(INVISIBLE, "").str.replace_all(r"\s+", " ")
    spaced = spaced.str.replace_many(list("０１２３４５６７８９"), list("0123456789"))
    return spaced.str.strip_chars().str.replace(r"^(-?\d+)\.0+$", "${1}")


def one_spelling(texts: pl.Series) -> pl.Series:
    return texts.replace(_respellings(texts, None))


def respelled(table: Table, names: Iterable[str], known: pl.Series | None = None) -> Table:
    """The table with one spelling for each thing that these columns name: the `known` one, if there is one."""
    columns = [table.trimmed(column) for name in names if (column := table.find(name))]
    if not columns or not (better := _respellings(pl.concat(columns), known)):
        return table
    return replace(table, cells=table.cells.with_columns(column.replace(better) for column in columns))


def _respellings(texts: pl.Series, known: pl.Series | None) -> dict[str, str]:
    """A text is changed only if it has a rival, so that users get back what they gave."""
    typed = texts.unique()
    rivals = typed if known is None else known
    if known is not None:
        typed = typed.filter(~typed.is_in(known.implode()))
    if typed.is_empty() or not (typed.str.contains(UNUSUAL).any() or rivals.str.contains(UNUSUAL).any()):
        return {}
    chosen = pl.DataFrame({"best": rivals, "plain": plain(rivals)}).sort(pl.col("best") != pl.col("plain"), "best")
    pairs = pl.DataFrame({"typed": typed, "plain": plain(typed)}).join(chosen.unique("plain", keep="first"), "plain")
    return dict(pairs.filter(pl.col("typed") != pl.col("best")).select("typed", "best").iter_rows())
