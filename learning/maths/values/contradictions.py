"""Where two records contradict each other, once what a reader would excuse is excused."""

from functools import cached_property

import numpy as np
import polars as pl

from labeling.maths.arrays import Bools, Ints
from labeling.maths.cells.amounts import PHYSICAL_UNITS
from labeling.maths.cells.types import hinted_by
from learning.maths.values.column import Column, Compared
from learning.maths.values.details import (
    DOOR,
    GENERATION_YEARS,
    digits,
    frames,
    has_birthdays,
    has_days,
    has_sentences,
    has_titles,
    is_detail,
    is_small,
    is_variant,
    lacks_numbers,
    other_given_names,
    other_models,
    other_passages,
    other_syllables,
    renumbered,
    titles,
    years,
)
from learning.maths.values.idle import WORDED
from learning.maths.values.inherent import SAME_AMOUNT
from learning.maths.values.table import Values

RARE, TELLING, _NAMING = 0.5, 0.7, 0.8
"""Rarities of an ordinary value: in more than a category, in a column that tells rows apart, in one that names them."""
ELSEWHERE = 0.4
_CLEAR, _DOUBTFUL, _NOTHING = 0.8, 0.3, 0.1
_ONE_DETAIL = 0.77
"""Sentences that differ in a single word are at least so alike."""
_YEARS = 0.6
"""The distance of dates that are a year and a half apart."""
_NEXT_YEAR, _NEXT_MONTH = 0.9, 0.1
"""In years. Past these lie another vintage or another concert, and New Year's Day after its Eve does not."""
_STAND_INS = {"address": 0.1, "coordinates": 0.1, "code": 0.35}
"""By how much their values must be rarer than the names for them to name the rows instead."""
_PARTING = {"number", "mark", "word", "name"}
_PERSONAL_NUMBER = r"^\d{8}"


class Contradictions:
    def __init__(self, values: Values) -> None:
        self.columns = tuple(column.blanked() if column.is_idle else column for column in values.columns)
        # A column that is mostly blank names few rows, however rare its values are.
        worded = [column for column in self.columns if column.type in WORDED]
        naming = {column.name: column.usual_rarity - 1 + column.usual_share for column in worded}
        people = {column.name for column in worded if column.type == "person" and naming[column.name] >= RARE}
        if not people:
            # A list of addresses or of parts has no other names.
            others = (column for column in self.columns if column.type in _STAND_INS)
            naming |= {each.name: each.usual_rarity - 1 + each.usual_share - _STAND_INS[each.type] for each in others}
        best = max(naming.values(), default=0)
        self.names = people | {name for name, rarity in naming.items() if rarity == best and best >= RARE}
        """The columns that say who or what a row is about."""
        self.of_people, self.is_named = bool(people), best >= _NAMING or len(people) > 1
        if not people and any(column.type == "date" for column in self.columns):
            # Where names recur far more than amounts do, and amounts recur too, the rows are payments and not payees.
            amounts = (column for column in self.columns if column.type == "number")
            self.is_named &= not any(best + 0.05 < column.usual_rarity < 0.99 for column in amounts)
        self._details = {column.name for column in self.columns if not people and is_detail(column)}
        self.traits = self._details | {column.name for column in self.columns if self._is_trait(column)}
        """The columns in which a thing never changes, and differs from its like: a birthday, a size or a colour."""

    def between(self, left: Ints, right: Ints, found: dict[int, Compared]) -> Bools:
        """Columns by pairs. Only the columns at the places in `found` are looked at."""
        clear = np.zeros((len(self.columns), len(left)), bool)
        kinds = "date", "phone", "email", "code", "address"
        born, phone, email, code, home = (self._share(kind, left, right) for kind in kinds)
        # Twins may share their parents' mailbox, but not an identity number. Nobody takes a wholly new name.
        renamed = born & (email | code)
        renamed[renamed] = self._share_a_name(left[renamed], right[renamed])
        for place, each in found.items():
            column = self.columns[place]
            clear[place, each.at] = self._in(column, each, left[each.at], right[each.at])
            if column.type == "person":
                at = np.flatnonzero(clear[place] & renamed & ~code)
                clear[place] &= ~renamed
                if len(at):
                    clear[place, at] = other_given_names(column, column.codes[left[at]], column.codes[right[at]])
            elif self._may_change(column):
                # Someone who has moved keeps a phone number, an e-mail address or a birthday.
                clear[place] &= ~(phone | email | (born & self.of_people & (column.name not in self.names)))
                # Or the address, with a new employer.
                clear[place] &= ~(home & self.of_people & (column.type != "address"))
        at = np.flatnonzero(clear.any(axis=0))
        clear[:, at] &= ~self.moved(left[at], right[at])
        return clear

    def certain(self, left: Ints, right: Ints) -> Bools:
        """Jr. and Sr., Mr and Mrs, and names that differ in nothing but a sign or a size. No accident makes those."""
        apart = np.zeros(len(left), bool)
        for codes in self._titles:
            apart |= (codes[left] != codes[right]) & (np.minimum(codes[left], codes[right]) > 0)
        for column, codes in self._frames:
            at = np.flatnonzero((codes[left] == codes[right]) & (codes[left] > 0))
            found = column.compare(left[at], right[at])
            for signal in found.conflicts.keys() & {"number", "mark", "distance"}:
                apart[at[found.at]] |= found.conflicts[signal] > _CLEAR
        for column, is_han in self._in_characters if len(self.names) == 1 else ():
            # Names that only sound alike, as 张伟 and 章薇 do, look alike to the search and to the general scorer.
            at = np.flatnonzero(is_han[left] & is_han[right])
            apart[at] |= column.compare(left[at], right[at]).within < _NOTHING
        return apart

    def moved(self, left: Ints, right: Ints) -> Bools:
        """Columns by pairs: where one record has the other's value in another column, as a given name for a surname."""
        one, other = self._hashes[:, left], self._hashes[:, right]
        moved = np.zeros(one.shape, bool)
        for place in range(len(one)):
            at = np.flatnonzero((one[place] != other[place]) & (np.minimum(one[place], other[place]) > 0))
            a, b = one[:, at], other[:, at]
            moved[place, at] = ((a != b) & ((a == b[place]) | (b == a[place]))).any(axis=0)
        return moved

    def _in(self, column: Column, found: Compared, left: Ints, right: Ints) -> Bools:
        one, other = column.codes[left], column.codes[right]
        if column.type == "code":
            # A code that is all that names a row, or one of a few such as 30x40, is no serial number to be reissued.
            is_kind = column.usual_rarity < TELLING and column.texts.str.contains(r"\pL").sum() > len(column.texts) / 2
            is_other = (found.conflicts.get("code", 0 * found.alike) > _CLEAR) & is_kind
            is_other |= (found.within < TELLING) & (column.name in self.names)
            return is_other | other_models(column.texts, one, other) | (column.name in self._details) & (one != other)
        if "parsed" in column.values:
            # A date or an amount that a slip has made unreadable contradicts nothing. Flat 12a is no slip for 12.
            is_read = column.values["parsed"].to_numpy()[[one, other]].all(axis=0)
            differ = self._measures_differ(column, found, one, other) & is_read
            if column.name in self.traits and column.type == "number" and not is_read.all():
                is_door = column.texts.str.contains(DOOR).to_numpy()[[one, other]].all(axis=0)
                differ |= ~is_read & (is_door & (one != other) | renumbered(column.texts, one, other))
            return differ
        # Towns and categories go by many names, so another word among them says little.
        is_category = column.type == "text" and column.usual_rarity < RARE and column.name not in self.traits
        clear = other_passages(column, one, other) if column.type == "text" else np.zeros(len(one), bool)
        if column.type == "address" or column.name in self.traits - self.names:
            clear |= renumbered(column.texts, one, other)
        elif column.name in self.names:
            # No signal compares a few words with a passage.
            clear |= (found.within < _DOUBTFUL) | other_syllables(column.texts, one, other, column.type == "person")
        for signal in found.conflicts.keys() & _PARTING - ({"word"} if is_category else set()):
            clear |= found.conflicts[signal] > _CLEAR
        if column.type == "address" and self.of_people:
            # People move, and have post boxes. It is the house next door that the general scorer overlooks.
            clear &= found.within >= ELSEWHERE
        if column.name in self._sentences:
            # Sentences that differ in more than a detail may be two wordings, if another column bears that out.
            at = np.flatnonzero(clear & (found.alike < _ONE_DETAIL) & (found.within >= _DOUBTFUL))
            clear[at] = ~self._agree_elsewhere(column, left[at], right[at])
        if column.name in self.names and "word" in found.conflicts:
            # Two slips in one word are believed only where something else bears them out.
            at = np.flatnonzero((found.conflicts["word"] > _DOUBTFUL) & (found.alike < _CLEAR) & ~clear)
            clear[at] = ~self._agree_elsewhere(column, left[at], right[at])
        return clear

    def _measures_differ(self, column: Column, found: Compared, one: Ints, other: Ints) -> Bools:
        is_far = found.conflicts.get("distance", 0 * found.alike) > (_YEARS if column.type == "date" else _CLEAR)
        if column.type == "date" and column.name in self.traits:
            apart = np.abs(np.subtract(*years(column)[[one, other]]))
            if column.name in self._details:
                return is_far | (apart > np.where(found.alike < _CLEAR, _NEXT_MONTH, _NEXT_YEAR))
            # One digit of a decade may be a slip, but more often it is a generation.
            return is_far | (apart >= GENERATION_YEARS) & (apart <= 3 * GENERATION_YEARS)
        # One recording is timed a few seconds longer here than there.
        if column.type != "number" or column.habits["seconds"]:
            return is_far
        differ = found.alike < SAME_AMOUNT
        if self.of_people and column.name in self.traits:
            return differ & (np.abs(np.subtract(*column.values["amount"].to_numpy()[[one, other]])) >= GENERATION_YEARS)
        if self._identifies(column):
            return differ
        units = column.values["unit"].fill_null("")
        is_far &= (units.gather(one) == units.gather(other)).to_numpy() & column.is_inherent
        return differ & (is_far | np.equal(*digits(column)[[one, other]]))

    def _may_change(self, column: Column) -> bool:
        """As an address or an employer does. Where no column is known to hold people, text may be a given name."""
        if self.of_people:
            return column.type in ("address", "text", "company")
        return column.type in ("address", "company") and column.name not in self.names

    def _identifies(self, column: Column) -> bool:
        """Whether it holds sizes, house numbers, a short range, or all that tells rows apart. A price is none."""
        is_size = column.values["unit"].is_in(PHYSICAL_UNITS).sum() > len(column.values) / 4
        hints = hinted_by(column.name)
        is_range = column.usual_rarity < RARE and not self.of_people and "number" not in hints
        return is_size or is_range or column.name in self.traits or "ordinal" in hints or not self.is_named

    def _is_trait(self, column: Column) -> bool:
        hints = hinted_by(column.name)
        if column.type == "date":
            return "birth" in hints or (has_birthdays(column) and (self.of_people or has_days(column)))
        if self.of_people:
            return column.type == "number" and "age" in hints
        streets = (each for each in self.columns if each.type == "address")
        is_door = is_small(column) and any(each.name in self.names or lacks_numbers(each) for each in streets)
        return is_variant(column) or (column.type == "number" and "number" not in hints and is_door)

    def _agree_elsewhere(self, column: Column, left: Ints, right: Ints) -> Bools:
        agree = np.zeros(len(left), bool)
        for other in self.columns:
            if other is not column and other.usual_rarity >= TELLING and len(left):
                found = other.compare(left, right)
                agree[found.at] |= found.alike > _CLEAR
        return agree

    def _share_a_name(self, left: Ints, right: Ints) -> Bools:
        """Or lack one to compare."""
        unrelated = np.zeros(len(left), int)
        people = [column for column in self.columns if column.type == "person" and column.name in self.names]
        for column in people if len(left) else ():
            found = column.compare(left, right)
            unrelated[found.at] += found.within < _DOUBTFUL
        return unrelated < max(len(people), 1)

    def _share(self, kind: str, left: Ints, right: Ints) -> Bools:
        shared = np.zeros(len(left), bool)
        for column in self.columns:
            if column.type == kind:
                telling = column.rarity[left] >= RARE
                if kind == "code":
                    telling &= column.texts.gather(column.codes[left]).str.contains(_PERSONAL_NUMBER).to_numpy()
                shared |= (column.codes[left] == column.codes[right]) & telling
        return shared

    @cached_property
    def _hashes(self) -> Ints:
        """Columns by rows, and 0 for a blank or a number, which may stand elsewhere by chance."""
        worded = (each.texts.hash() * each.texts.str.contains(r"\pL\pL").cast(pl.UInt64) for each in self.columns)
        return np.stack([each.to_numpy()[column.codes] for each, column in zip(worded, self.columns, strict=True)])

    @cached_property
    def _sentences(self) -> set[str]:
        return {column.name for column in self.columns if has_sentences(column)}

    @cached_property
    def _titles(self) -> list[Ints]:
        return [each[column.codes] for column in self.columns if has_titles(column) for each in titles(column)]

    @cached_property
    def _frames(self) -> list[tuple[Column, Ints]]:
        named = [each for each in self.columns if each.name in self.names and each.type not in ("person", "code")]
        sizes = (each for each in self.columns if each.type == "number" and not (self.names or each.habits["seconds"]))
        return [(each, frames(each)[each.codes]) for each in named] + [
            (each, digits(each)[each.codes]) for each in sizes
        ]

    @cached_property
    def _in_characters(self) -> list[tuple[Column, Bools]]:
        """For the columns of names, the rows whose name is two to four Chinese characters."""
        named = (column for column in self.columns if column.name in self.names)
        return [(each, each.texts.str.contains(r"^(\p{Han} ?){2,4}$").to_numpy()[each.codes]) for each in named]
