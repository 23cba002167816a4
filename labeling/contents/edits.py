"""What a newer version of a row changes: nothing that matters, a detail, or what the row matches."""

import re
from collections.abc import Iterable, Mapping

import polars as pl
from rapidfuzz import fuzz, process

from labeling.contents.joins import target_of
from labeling.contents.likeness import meanings
from labeling.maths.arrays import Ints
from labeling.maths.groups import hashed_rows, paired_off

_STAMP_WORDS = {"updated", "modified", "changed", "edited", "exported", "synced", "loaded", "seen", "timestamp", "ts"}
# These are about a thing's state today, and not about which thing it is.
_STATE_WORDS = {
    "price",
    "stock",
    "quantity",
    "qty",
    "balance",
    "rating",
    "status",
    "note",
    "notes",
    "comment",
    "comments",
}
_STAMP = re.compile(r"\d+[-/.]\d+[-/.]\d+[T ]\d{1,2}:\d\d")
_LETTER = r"\p{L}{2}"
# Two rows agree this often by chance in a column such as a status or a country, which so names nobody.
_COMMON = 0.2
_TYPO = 85
_MANY_ROWS = 10


def is_time_stamp(name: str) -> bool:
    return bool(meanings(name) & _STAMP_WORDS)


def content_columns(roles: Mapping[str, str]) -> list[str]:
    """Those in which a change is a change of the row's entity."""
    aside = ("id", "source", "truth", "ignored")
    return [
        name
        for name, role in roles.items()
        if roles.get(target_of(role), role) not in aside and not is_time_stamp(name)
    ]


def same_rows(rows: pl.DataFrame, among: pl.DataFrame) -> pl.Series:
    """For each row the place of one with the same cells, or null. Equal rows are paired off in their order."""
    places = pl.Series(paired_off(row_hashes(rows), row_hashes(among)))
    return places.cast(pl.UInt32, strict=False)


def row_hashes(columns: Iterable[pl.Series]) -> Ints:
    """The same for rows whose cells differ at most in the spaces around them."""
    return hashed_rows(column.str.strip_chars() for column in columns)


def differing(old: pl.DataFrame, new: pl.DataFrame) -> pl.Series:
    """Which rows say something else. The frames are row for row."""
    differs = pl.repeat(False, new.height, eager=True)
    for name in new.columns:
        differs |= old[name].str.strip_chars() != new[name].str.strip_chars()
    return differs


def bearing(old: pl.DataFrame, new: pl.DataFrame, usual: pl.DataFrame) -> pl.Series:
    """Which rows have changed so that they may match other rows than before.

    The frames are row for row, and hold the content of all the rows that both versions have, changed or not.
    `usual` is a sample of the whole table.
    """
    bears = pl.repeat(False, new.height, eager=True)
    for name in new.columns:
        changed = (old[name] != new[name]).arg_true()
        if len(changed) and _tells(
            usual.get_column(name, default=old[name]), len(changed) >= max(_MANY_ROWS, new.height / 2)
        ):
            rewritten = _rewritten(old[name].gather(changed), new[name].gather(changed))
            bears.scatter(changed.filter(rewritten), True)
    return bears


def _tells(column: pl.Series, moves_in_most: bool) -> bool:
    """Whether a column says which thing a row is. A price or a stock that moves in most rows at once does not."""
    filled = column.filter(column != "")
    if is_time_stamp(column.name) or meanings(column.name) & _STATE_WORDS:
        return False
    sample = filled.head(200)
    if moves_in_most and sample.str.contains(_LETTER).sum() < len(sample) / 2:
        return False
    if sum(bool(_STAMP.match(cell)) for cell in sample) > len(sample) / 2:
        return False
    counts = filled.unique_counts().cast(pl.Float64)
    return len(filled) < _MANY_ROWS or float((counts * (counts - 1)).sum()) / len(filled) ** 2 < _COMMON


def _rewritten(old: pl.Series, new: pl.Series) -> pl.Series:
    """Not so a cell that is filled in or emptied, written in another way, or mended by a letter."""
    words = [cells.str.to_lowercase().str.extract_all(r"[\p{L}\p{M}]+|\d+|[+#]").list.sort() for cells in (old, new)]
    texts = [cells.list.join(" ") for cells in words]
    # In a code or a short word, one character is the whole difference: A12s, 128GB, C++.
    codes = [cells.list.eval(pl.element().filter(~pl.element().str.contains(r"\p{L}{4}"))) for cells in words]
    alike = pl.Series(process.cpdist(*(cells.to_list() for cells in texts), scorer=fuzz.ratio) >= _TYPO)
    bare = [cells.str.to_lowercase().str.replace_all(r"[\s()./,-]", "") for cells in (old, new)]
    respaced = (bare[0] == bare[1]) & (bare[0].str.len_chars() > 6)
    return ~((texts[0] == "") | (texts[1] == "") | respaced | (alike & (codes[0] == codes[1])))
