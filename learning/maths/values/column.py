"""One column: each distinct value is parsed once, and each distinct pair of values is compared once."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
import polars as pl

from labeling.maths.arrays import Bools, Floats, Ints
from labeling.maths.cells.blanks import says_nothing
from labeling.maths.cells.text import folded, has_tones, in_latin, scripts, words
from labeling.maths.cells.types import type_of_distinct
from labeling.maths.groups import distinct_codes
from learning.maths.text import CELL_LETTERS
from learning.maths.values.atoms import Atoms, coded
from learning.maths.values.likeness import Likeness
from learning.maths.values.measures import MEASURES, Measure
from learning.maths.values.reading import READERS, Habits
from learning.maths.values.usual import Counts, UsualColumn, rarity_of
from learning.maths.values.wording import Wording

_CROWD, _OPENING = 40, 200
_BY_SOUND = 0.95
"""Values in two scripts can only be compared as they sound, which is never quite sure."""


class Compared(NamedTuple):
    """The pairs `at` these places have both cells filled. Every other array has a number from 0 to 1 for each."""

    at: Ints
    alike: Floats
    """1 only for equal values."""
    within: Floats
    """How far the shorter lies in the longer."""
    rarity: Floats
    """That of the commoner value."""
    conflicts: dict[str, Floats]
    """By the names in `SIGNALS`. One that is left out is 0 throughout."""


@dataclass(frozen=True)
class Column:
    name: str
    type: str
    habits: Habits
    values: pl.DataFrame
    """The distinct values in the order of their `text`, the blank first."""
    codes: Ints
    """Each row's value. Blanks and dummies are 0."""
    n_rows: int
    """Of the table against which rarity is judged."""
    dummies: tuple[str, ...] = ()
    dummy_rows: Bools = field(default_factory=lambda: np.zeros(0, bool))
    given: UsualColumn | None = None

    @classmethod
    def of(cls, cells: pl.Series, kind: str | None, n_rows: int, given: UsualColumn | None = None) -> Self:
        raw, raw_codes = coded(cells.fill_null(""))
        kind = given.type if given else kind or type_of_distinct(cells.name, raw, np.bincount(raw_codes))
        habits = dict(given.habits) if given else {}
        tones = habits.setdefault("tones", kind in ("person", "text") and has_tones(raw))
        values = _read(folded(pl.concat([pl.Series([""]), raw]), bool(tones)), kind, habits)
        values, codes = _distinct(values)
        column = cls(cells.name, kind, habits, values, codes[1:][raw_codes], n_rows, given=given)
        return column.without(given.dummies) if given else column

    def after(self, known: "Column", rows: Ints) -> Self:
        """With these rows of the column that it was `given` in front. They are not parsed again."""
        used, places = np.unique(known.codes[rows], return_inverse=True)
        values, codes = _distinct(pl.concat([known.values[used], self.values], how="vertical_relaxed"))
        is_dummy = np.append(known.dummy_rows[rows], self.dummy_rows) if known.dummies else self.dummy_rows
        return replace(self, values=values, codes=codes[np.append(places, len(used) + self.codes)], dummy_rows=is_dummy)

    def without(self, dummies: list[str]) -> Self:
        if not dummies:
            return self
        is_dummy = self.texts.is_in(dummies).to_numpy()[self.codes]
        return replace(self, codes=np.where(is_dummy, 0, self.codes), dummies=tuple(dummies), dummy_rows=is_dummy)

    def blanked(self) -> Self:
        """As a column of text with no values."""
        habits = self.habits | {"filled": 0}
        return type(self)(self.name, "text", habits, self.values[:1, ["text"]], 0 * self.codes, self.n_rows)

    @property
    def texts(self) -> pl.Series:
        return self.values["text"]

    @cached_property
    def counts(self) -> Ints:
        """How many rows have each value. The blank counts none."""
        return np.bincount(self.codes, minlength=len(self.values)) * (np.arange(len(self.values)) > 0)

    @cached_property
    def rarity(self) -> Floats:
        """By row: 1 for a value that no other row has, nearly 0 for one that all have, and 0 for a blank."""
        return rarity_of(self._value_counts.rows_with(self.texts), self.n_rows)[self.codes] * (self.codes > 0)

    @cached_property
    def usual_rarity(self) -> float:
        """That of an ordinary row of the whole table, with the blank ones taken for rare."""
        rows = self._value_counts.rows
        return float(1 - rows @ np.log(rows) / max(self.n_rows, 1) / np.log(self.n_rows + 2))

    @cached_property
    def usual_share(self) -> float:
        """Of the whole table's rows, the share that have a value."""
        return self.habits.get("filled", np.count_nonzero(self.codes) / max(len(self.codes), 1))

    @property
    def usual(self) -> UsualColumn:
        habits = self.habits | {"filled": self.usual_share}
        return self.given or UsualColumn(self.type, habits, list(self.dummies), self._value_counts, self._token_counts)

    @property
    def is_idle(self) -> bool:
        return bool(self.habits.get("idle"))

    @property
    def is_inherent(self) -> bool:
        return bool(self.habits.get("inherent"))

    def search_text(self) -> pl.Series:
        """By row, as words of a to z and digits. An idle column is compared by itself, but is no part of the record."""
        if self.is_idle:
            return pl.repeat("", len(self.codes), dtype=pl.String, eager=True).alias(self.name)
        texts = in_latin(self._abridged())
        if self.type != "email":
            texts = texts.str.replace_all(".", "", literal=True)
        return texts.str.replace_all("[^a-z0-9]+", " ").str.strip_chars().gather(self.codes).alias(self.name)

    def compare(self, left: Ints, right: Ints) -> Compared:
        one, other = self.codes[left], self.codes[right]
        at = np.flatnonzero(np.minimum(one, other))
        one, other = one[at], other[at]
        differ = np.flatnonzero(one != other)
        found = Likeness.equal(len(at))
        if len(differ):
            low, high = (pick(one[differ], other[differ], dtype=np.int64) for pick in (np.minimum, np.maximum))
            keys, place = distinct_codes(low * len(self.values) + high)
            alike, within, conflicts = self._compare_values(*np.divmod(keys, len(self.values)))
            raised = {signal: strength[place] for signal, strength in conflicts.items() if strength.any()}
            found.put(differ, Likeness(alike[place], within[place], raised))
        rarity = np.minimum(self.rarity[left[at]], self.rarity[right[at]])
        return Compared(at, found.alike, found.within, rarity, found.conflicts)

    def _abridged(self) -> pl.Series:
        """A search reads only so much of a text. One that is longer first loses the words that crowds of rows have.

        Then, past its opening, it loses the shortest. So a passage keeps the same words wherever it stands.
        """
        is_long = (self.texts.str.len_bytes() > CELL_LETTERS).to_numpy()
        if self.type in MEASURES or not is_long.any():
            return self.texts
        atoms = self._atoms
        at = np.flatnonzero(np.append(is_long, np.zeros(len(atoms.counts) - len(is_long), bool))[atoms.value])
        token, rows = atoms.token[at], self._token_counts.rows_with(atoms.tokens)
        said = pl.DataFrame({"value": atoms.value[at], "word": atoms.tokens.gather(token), "rows": rows[token]})
        letters = pl.col("word").str.len_chars().cast(pl.Int32) + 1
        rank = pl.when(letters.cum_sum().over("value") > _OPENING).then(-letters)
        said = said.with_columns(pl.col("rows").clip(_CROWD - 1), rank=rank)
        kept = said.filter(letters.cum_sum().over("value", order_by=["rows", "rank", "word"]) - letters < CELL_LETTERS)
        short = kept.group_by("value").agg(pl.col("word").str.join(" ")).sort("value")
        return self.texts.clone().scatter(short["value"], short["word"])

    def _compare_values(self, one: Ints, other: Ints) -> Likeness:
        found = Likeness.equal(len(one))
        measured = self._is_parsed[one] & self._is_parsed[other]
        if measured.any():
            found.put(measured, self._measure(one[measured], other[measured]))
        if len(at := np.flatnonzero(~measured)):
            script, latin, _ = self._sounds
            across = script[one[at]] != script[other[at]]
            found.put(
                at, self._wording.compare(*(np.where(across, latin[side[at]], side[at]) for side in (one, other)))
            )
            found.alike[at[across]] *= _BY_SOUND
        return found

    @cached_property
    def _is_parsed(self) -> Bools:
        if "parsed" in self.values:
            return self.values["parsed"].to_numpy()
        return np.full(len(self.values), self.type in MEASURES)

    @cached_property
    def _measure(self) -> Measure:
        return MEASURES[self.type](self.values, self.habits)

    @cached_property
    def _sounds(self) -> tuple[Ints, Ints, pl.Series]:
        """Each value's script, the place of its Latin form, and the texts with those forms after them."""
        script, latin = scripts(self.texts).to_numpy(), np.arange(len(self.values))
        foreign = np.flatnonzero(script)
        latin[foreign] = len(latin) + np.arange(len(foreign))
        return script, latin, pl.concat([self.texts, in_latin(self.texts.gather(foreign))])

    @cached_property
    def _atoms(self) -> Atoms:
        return Atoms.of(self._sounds[2])

    @cached_property
    def _wording(self) -> Wording:
        rows = self._token_counts.rows_with(self._atoms.tokens)
        return Wording(self._sounds[2], self._atoms, rarity_of(rows, self.n_rows), rows, self.type == "person")

    @cached_property
    def _value_counts(self) -> Counts:
        return self.given.values if self.given else Counts.of(self.texts, self.counts)

    @cached_property
    def _token_counts(self) -> Counts:
        if self.given:
            return self.given.tokens
        if self._is_parsed[1:].all():
            return Counts.of(self.texts[:0], self.counts[:0])
        atoms, rows = self._atoms, np.append(self.counts, self.counts[self._sounds[0] > 0])
        return Counts.of(atoms.tokens, np.bincount(atoms.token, rows[atoms.value], len(atoms.tokens)))


def _distinct(values: pl.DataFrame) -> tuple[pl.DataFrame, Ints]:
    """Of several spellings of a value the most exact stands for all, whichever rows are here. And each one's place."""
    texts = values["text"]
    if (texts.slice(1) > texts.slice(0, len(texts) - 1)).all():
        return values, np.arange(len(values), dtype=np.int32)
    ranked = values.with_row_index("place").sort("text", *(name for name in values.columns if name != "text"))
    texts, codes = ranked["text"], np.empty(len(values), np.int32)
    is_first = np.append(True, (texts.slice(1) != texts.slice(0, len(texts) - 1)).to_numpy())
    codes[ranked.drop_in_place("place").to_numpy()] = np.cumsum(is_first) - 1
    return ranked[np.flatnonzero(is_first)], codes


def _read(texts: pl.Series, kind: str, habits: Habits) -> pl.DataFrame:
    values = READERS[kind](texts, habits)
    text = values["text"]
    if "parsed" in values:
        values = values.with_columns(pl.col("parsed").fill_null(False))
        if len(at := (~values["parsed"] & (texts != "")).arg_true()):
            text = text.scatter(at, words(texts.gather(at)))
        text = text.fill_null("")
    if not len(at := (~texts.str.contains(r"\d") & (text != "")).arg_true()):
        return values.with_columns(text=text)
    said = words(texts.gather(at)) if kind in MEASURES else text.gather(at)
    return values.with_columns(text=text.scatter(at.filter(says_nothing(said)), ""))
