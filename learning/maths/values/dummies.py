"""Dummies: values that are typed where the real one is not known, such as 1900-01-01 or noemail@example.com.

No list could hold them all. A dummy gives itself away by being far commoner than the column's other values, among rows
that are otherwise unlike.
"""

from collections.abc import Sequence

import numpy as np

from labeling.maths.arrays import Ints
from labeling.maths.cells.people import sexes
from learning.maths.values.column import Column

_FEWEST_ROWS = 4
_MOST_DUMMIES = 8
_TIMES_COMMONER, _CLIFF = 2.5, 3.5
"""Than the ordinary common values, and than the very next. Popular values thin out gradually."""
_TRIALS = 24
_WITNESSES = 12
_UNRELATED, _SLIPPED = 0.25, 0.7
_IDENTIFYING = 0.5
"""The rarity of an ordinary value in a column that tells rows apart."""
_NAMES_THINGS = ("company", "number")
"""In these, a very common value is more likely a large entity or a round sum."""
_FREE_TEXT = 0.9
"""The same in a column of text. Below it, a very common value is a brand or a category."""


def find_dummies(columns: Sequence[Column]) -> list[list[str]]:
    """The dummies of each column."""
    suspects = [_suspects(column) for column in columns]
    if not any(map(len, suspects)):
        return [[] for _ in columns]
    telling = sorted(range(len(columns)), key=lambda at: -float(columns[at].rarity.mean()))[:_WITNESSES]
    telling = [at for at in telling if _ordinary_rarity(columns[at]) >= _IDENTIFYING / 2]
    found = []
    for place, column in enumerate(columns):
        witnesses = [(columns[at], suspects[at]) for at in telling if at != place]
        found.append(column.texts.gather(_dummies(column, suspects[place], witnesses)).to_list())
    return found


def _commonest(column: Column) -> Ints:
    return np.argsort(-column.counts, kind="stable")[: 2 * _MOST_DUMMIES]


def _suspects(column: Column, times: float = _TIMES_COMMONER) -> Ints:
    if column.type in _NAMES_THINGS or len(column.counts) <= _FEWEST_ROWS:
        return np.zeros(0, int)
    commonest = _commonest(column)
    counts = column.counts[commonest]
    found = commonest[counts >= max(_FEWEST_ROWS, times * counts[len(counts) // 2])]
    if column.type == "person":
        # Four Mias in a short list are only a fashion.
        return found[np.array([name not in sexes() for name in column.texts.gather(found)], bool)]
    return found


def _dummies(column: Column, suspects: Ints, witnesses: list[tuple[Column, Ints]]) -> Ints:
    others = column.rarity[(column.codes > 0) & ~np.isin(column.codes, suspects)] if len(suspects) else None
    if others is None or others.mean() < (_FREE_TEXT if column.type == "text" else _IDENTIFYING):
        return suspects[:0]
    if column.type == "text" and _are_categories(column, suspects):
        return suspects[:0]
    ordinary = [_some_rows(column, code, witnesses) for code in np.array_split(_commonest(column), 2)[1]]
    # Where strangers share ordinary values too, as they do given names, the commonest are only the most popular.
    is_given_name = column.type == "person" and others.mean() < _FREE_TEXT
    if is_given_name or column.type == "text" or _are_strangers(np.concatenate(ordinary, axis=1), witnesses):
        counts = column.counts[_commonest(column)]
        above_a_cliff = np.flatnonzero(counts[:-1] >= _CLIFF * counts[1:].clip(1)).max(initial=-1) + 1
        suspects = suspects[: max(above_a_cliff, len(_suspects(column, _TIMES_COMMONER**2.5)))]
    return suspects[
        np.array([_are_strangers(_some_rows(column, code, witnesses), witnesses) for code in suspects], bool)
    ]


def _are_categories(column: Column, suspects: Ints) -> bool:
    """Whether the rare values are mostly these with a slip. Or most cells are blank, so no form demanded a value."""
    if 2 * column.counts.sum() < len(column.codes):
        return True
    codes, rows = np.unique(column.codes, return_index=True)
    common, rare = rows[np.isin(codes, suspects)], rows[(codes > 0) & ~np.isin(codes, suspects)]
    rare = rare[:: len(rare) // _TRIALS + 1]
    alike = column.compare(np.repeat(rare, len(common)), np.tile(common, len(rare))).alike
    return bool((alike.reshape(len(rare), -1).max(axis=1) > _SLIPPED).mean() > 0.5)


def _ordinary_rarity(column: Column) -> float:
    return float(column.rarity.sum() / max(np.count_nonzero(column.codes), 1))


def _some_rows(column: Column, code: int, witnesses: list[tuple[Column, Ints]]) -> Ints:
    """Pairs of rows with this value, the same in any order of the rows."""
    rows = np.flatnonzero(column.codes == code)
    if witnesses:
        rows = rows[np.lexsort([witness.codes[rows] for witness, _ in witnesses])]
    ends = np.random.default_rng(0).integers(max(len(rows), 1), size=(2, _TRIALS))
    return rows[ends[:, ends[0] != ends[1]]]


def _are_strangers(pairs: Ints, witnesses: list[tuple[Column, Ints]]) -> bool:
    """Whether the names disagree, or the other columns mostly do. Another suspect value speaks for neither."""
    names = [witness for witness in witnesses if witness[0].type == "person"]
    return _mostly_disagree(pairs, witnesses) or _mostly_disagree(pairs, names, _UNRELATED)


def _mostly_disagree(pairs: Ints, witnesses: list[tuple[Column, Ints]], within: float = 0.7) -> bool:
    unlike = heard = 0.0
    for column, suspects in witnesses:
        found = column.compare(*pairs)
        counted = ~(np.isin(column.codes[pairs[0][found.at]], suspects) & (found.alike == 1))
        weight = _ordinary_rarity(column)
        unlike += weight * np.count_nonzero(counted & (found.within < within))
        heard += weight * np.count_nonzero(counted)
    return heard > 0 and unlike > 0.7 * heard
