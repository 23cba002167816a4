"""Columns that have nothing to do with the thing, such as an order's status or a remark. They hide matches.

Twins agree in them only by chance. But the tracks of one album look like twins too, and so do a household and two
namesakes. So a column that could tell those apart is set aside only on further evidence.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from itertools import chain, compress

import numpy as np

from labeling.errors import quoted
from labeling.maths.arrays import Bools, Ints
from labeling.maths.cells.types import hinted_by
from learning.maths.values.column import Column
from learning.maths.values.crossed import completing
from learning.maths.values.details import has_birthdays, has_titles, is_variant
from learning.maths.values.inherent import are_inherent
from learning.maths.values.table import Values
from learning.maths.values.twins import Likenesses, Repeats

WORDED = ("person", "company", "text")
_PERSONAL = ("phone", "email", "address", "coordinates")
"""Rows that share only a name, and never one of these, may be namesakes."""
_FEWEST_TWINS, _RETYPED = 3, 0.05
_BY_CHANCE, _BEYOND_DOUBT = 0.15, 0.6
"""How much more alike twins are than strangers, from 0 to 1."""
_NAMING, _NAMING_PEOPLE, _NAMING_ALONE, _FILLED = 0.7, 0.5, 0.85, 0.7
_MOSTLY_SINGLE = 0.92
"""The rarity of a name that under half of the rows share with another."""
_SPARSE, _MOST_COLUMNS = 0.15, 100


def with_idle_marked(values: Values) -> Values:
    """And those that are inherent, which the same twins show."""
    if values.n_rows < 2 or not 1 < len(values.columns) <= _MOST_COLUMNS:
        return values
    seen = Likenesses.of(values.columns)
    marks = {column.name: "idle" for column in _idle(values.columns, seen)}
    inherent = are_inherent(values.columns, seen) | completing(values.columns)
    marks |= {column.name: "inherent" for column in compress(values.columns, inherent)}
    marked = (
        replace(each, habits=each.habits | {marks[each.name]: True}) if each.name in marks else each
        for each in values.columns
    )
    return replace(values, columns=tuple(marked))


def idle_notes(columns: Sequence[Column]) -> tuple[str, ...]:
    names = ", ".join(quoted(column.name) for column in columns if column.is_idle)
    note = f"Plain duplicates agree only by chance in {names}, so these count for little until answers say otherwise."
    return (note,) if names else ()


def _idle(columns: Sequence[Column], seen: Likenesses) -> list[Column]:
    """The core is the chief column with those that repeat together with it."""
    families, places = seen.families(), np.arange(len(columns))
    is_linked = np.bincount(families)[families] > 1
    repeats = cache(lambda place: Repeats.of(columns[place]))
    naming, personal, titled, remark = (
        np.array([test(column) for column in columns]) for test in (_could_name, _is_personal, _is_title, _is_remark)
    )
    chief = _chief(columns, is_linked, repeats)
    remark &= (naming & ~remark).any() & (places != chief)
    told = remark & ~is_linked
    if chief < 0:
        return [columns[place] for place in places[told]]
    core = families == families[chief]
    naming = naming & ~remark | (places == chief) & (columns[chief].type == "person")
    unrelated = np.array([_is_unrelated(seen, core, naming, place, chief) for place in range(len(columns))])
    unrelated &= ~(core & (personal | naming)) & [_may_be_idle(column) for column in columns]
    # A name with its own address or phone number is a party, whatever else its rows say.
    is_party = (core & naming).any() and (core & personal).any()
    if (unrelated & (titled | personal & (core.sum() < 3 or not is_party))).any():
        unrelated[:] = False
    elif (unrelated & (core | naming)).any() and not (is_party and core.sum() > 1):
        # Most tracks have an album in common with another, but few rows have a duplicate.
        are_few = columns[chief].usual_rarity >= _MOSTLY_SINGLE and not (unrelated & core).any()
        twins = seen.twins(core, naming)
        are_retyped = len(seen.retyped(twins, core & naming)) > 1 + _RETYPED * len(twins)
        if not (are_few or are_retyped or repeats(chief).retyped):
            unrelated &= ~core & ~(unrelated & naming).any()
    return [columns[place] for place in places[told | unrelated]]


def _chief(columns: Sequence[Column], is_linked: Bools, repeats: Callable[[int], Repeats]) -> int:
    """The place of the column that best says which thing a row is, among those that show any twice. Or -1."""

    def merit(place: int) -> float:
        column = columns[place]
        signs = 2 * is_linked[place] + _is_title(column) + (column.type == "company") - 3 * _is_remark(column)
        return column.usual_rarity + column.usual_share + 0.1 * signs

    def is_duplicated(place: int) -> bool:
        """A regular customer's name is as common as a clerk's, but is retyped or has an address that recurs with it."""
        column = columns[place]
        is_name = _could_name(column) or (column.type == "person" and column.usual_rarity >= _NAMING_PEOPLE)
        return is_name and bool(is_linked[place] or repeats(place).retyped)

    def is_repeated(place: int) -> bool:
        column = columns[place]
        if column.usual_rarity < _NAMING_ALONE:
            return False
        # People and titles have namesakes. These hardly do.
        if column.type in ("company", "email", "phone"):
            return column.usual_share >= _FILLED and int((column.counts > 1).sum()) >= _FEWEST_TWINS
        return _could_name(column) and _has_phrases(column) and repeats(place).as_written

    ranked = sorted(range(len(columns)), key=merit, reverse=True)
    return next(
        chain(filter(is_duplicated, ranked), filter(is_repeated, ranked), filter(is_linked.__getitem__, ranked)), -1
    )


def _is_unrelated(seen: Likenesses, core: Bools, names: Bools, place: int, chief: int) -> bool:
    """Whether the twins that the other columns show are about as alike in this one as strangers are."""
    twins = seen.twins(core & (np.arange(len(core)) != place), names)
    if len(twins) < _FEWEST_TWINS and not core[place]:
        twins = np.flatnonzero(seen.found_by[chief])
    # Variants that differ in this column may outnumber the duplicates, but nobody retyped their names.
    retyped = seen.retyped(np.flatnonzero(seen.found_by[chief]), np.arange(len(core)) == chief)
    by_twins, by_retyped = (_is_by_chance(seen, place, each) for each in (twins, retyped))
    return bool(by_twins) and (by_retyped is not False or len(retyped) < 2 * _FEWEST_TWINS)


def _is_by_chance(seen: Likenesses, place: int, twins: Ints) -> bool | None:
    alike, by_chance = (each[~np.isnan(each)] for each in (seen.alike[place, twins], seen.strangers[place]))
    # What only one of two lists fills in is seldom compared, but its words may stand in the other's title.
    is_seen = len(twins) >= _FEWEST_TWINS and 3 * len(alike) * len(seen.strangers[place]) > len(twins) * len(by_chance)
    if not is_seen or not len(by_chance) or by_chance.min() == 1:
        return None
    room = 1 - by_chance.mean()
    noise = by_chance.std() / room * np.sqrt(1 / len(alike) + 1 / len(by_chance))
    excess = (alike.mean() - by_chance.mean()) / room
    # Rows that shun each other's value are variants of one thing.
    return bool(-_BY_CHANCE - 3 * noise < excess < min(_BY_CHANCE + 2 * noise, _BEYOND_DOUBT))


def _could_name(column: Column) -> bool:
    if column.usual_share < _FILLED:
        return False
    if column.type == "person":
        # The same few full names on many rows are those of clerks or agents.
        are_staff = column.counts.sum() > 2 * len(column.counts) and _has_phrases(column)
        return column.usual_rarity >= _NAMING_PEOPLE and not are_staff
    return column.type in (*WORDED, "address") and column.usual_rarity >= _NAMING


def _may_be_idle(column: Column) -> bool:
    """Not what look-alikes differ in. That may be filled in only for them, as Jr. and Sr. are."""
    is_titles = column.type == "text" and has_titles(column)
    return column.usual_share >= _SPARSE and not (is_variant(column) or has_birthdays(column) or is_titles)


def _is_title(column: Column) -> bool:
    return _could_name(column) and (column.type == "person" or bool(hinted_by(column.name) & {"name", "title"}))


def _is_remark(column: Column) -> bool:
    return column.type == "text" and "remark" in hinted_by(column.name)


def _is_personal(column: Column) -> bool:
    return column.type in _PERSONAL or has_birthdays(column)


def _has_phrases(column: Column) -> bool:
    return 2 * column.texts.str.contains(r" |^[\p{Han}\p{Hangul}]{3}").sum() > len(column.texts)
