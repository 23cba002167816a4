"""Differences that are small beside a value's length, and that no slip of the hand makes."""

import re

import numpy as np
import polars as pl
from rapidfuzz import fuzz
from rapidfuzz.distance import Postfix, Prefix

from labeling.maths.arrays import Bools, Floats, Ints
from labeling.maths.cells.people import FEMALE, MALE, is_one_name, sexes
from labeling.maths.cells.text import MARKS, SYLLABLES
from labeling.maths.cells.types import SAMPLE, hinted_by
from learning.maths.values.atoms import SHORT
from learning.maths.values.column import Column

GENERATION_YEARS, _BORN_BEFORE = 15, 2000
DOOR = r"^\d{1,3}\pL?$"
_GENERATION = r"\b(jr|sr|filho|neto|[234])\b"
_TITLED = r"(^| )jr$|^mrs$"
_SENTENCE = 6
_PASSAGE = 5
"""A slip spoils two pairs of neighbouring words, and a moved sentence one. So many in a row are a passage."""
_LETTERED = r"[\p{Hiragana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
_UNSPACED = rf"[{SYLLABLES}{_LETTERED}]"
_LETTERS_IN_A_LINK, _SYLLABLES_IN_A_LINK = 5, 4
"""Where a script has no spaces, so many stand for two words."""
_NAME_SYLLABLES = 3
_REWORDED, _SLIPPED = 60, 80
_CODE = re.compile(r"(\w*?[^\W\d])(\d+)(\D*)")
_LETTER = r"^([a-emo]|x{0,3}[sl]|ab|\dxl)[+−]?$"
"""Sizes, grades and the letters of flats. Y and N, or T and F, are none."""


def titles(column: Column) -> list[Ints]:
    """For each value of a column of names, codes for its generation and for the sex of its title. 0 is none."""
    # At the front of a name, Sr. is Señor.
    texts = column.texts.str.replace(r"^sr ", "senor ").str.replace(r"\b2\b", "jr")
    generation = texts.str.extract(_GENERATION).rank("dense").fill_null(0).to_numpy()
    title = texts.str.extract(r"^(\S+)").fill_null("")
    return [generation, title.is_in(MALE).to_numpy() + 2 * title.is_in(FEMALE).to_numpy()]


def has_titles(column: Column) -> bool:
    """Whether a column that is not known to hold people has their titles, by themselves or after names."""
    return column.type == "person" or (column.type == "text" and column.texts.str.contains(_TITLED).any())


def renumbered(texts: pl.Series, one: Ints, other: Ints) -> Bools:
    """Whether these addresses or sizes differ in their numbers alone, be it only in their order: 4/12 is not 12/4."""
    first, second = (texts.gather(side).str.replace_all(r"\d+( 1 2\b)?", "0") for side in (one, other))
    return (first == second).to_numpy() & (one != other)


def other_syllables(texts: pl.Series, one: Ints, other: Ints, of_people: bool) -> Bools:
    """Whether these short names have their characters in another order, or a person's has one more: 李明 and 李明华.

    Each character is chosen as a word is, so that is no slip. But a surname may stand first or last.
    """

    def differ(first: str, second: str) -> bool:
        a, b = first.replace(" ", ""), second.replace(" ", "")
        if len(a) != len(b):
            return of_people and max(len(a), len(b)) <= _NAME_SYLLABLES
        is_turned = a in b + b if of_people else a == b or sorted(first.split()) == sorted(second.split())
        return sorted(a) == sorted(b) and not is_turned

    found, is_short = np.zeros(len(one), bool), texts.str.contains(rf"^([{SYLLABLES}] ?){{2,6}}$").to_numpy()
    at = np.flatnonzero(is_short[one] & is_short[other] & (one != other))
    found[at] = list(map(differ, texts.gather(one[at]), texts.gather(other[at])))
    return found


def frames(column: Column) -> Ints:
    """For each value, a code for what is left without its sizes, signs and points. 0 if that is next to nothing."""
    size = r"\b\d\d?\b" if column.type == "company" else r"\b[\d.]+ ?(gb|g|mm|ml|w)\b"
    rest = column.texts.str.replace_all(rf"{size}|[{MARKS}\p{{Sc}} ./]", "")
    return rest.set(rest.str.len_bytes() < 5, None).rank("dense").fill_null(0).to_numpy()


def other_passages(column: Column, one: Ints, other: Ints) -> Bools:
    """Whether these values are long, and each has a passage or a number that the other lacks."""
    differ = np.zeros(len(one), bool)
    lengths = column.texts.str.len_bytes().to_numpy()
    at = np.flatnonzero((one != other) & (np.minimum(lengths[one], lengths[other]) > 4 * SHORT))
    codes, ends = np.unique([one[at], other[at]], return_inverse=True)
    said = column.texts.gather(codes)
    words = said.str.extract_all(rf"{_UNSPACED}|[\S--{_UNSPACED}]+").to_list()
    is_in = [(said.str.count_matches(kind) > said.str.len_chars() / 4).to_numpy() for kind in (_LETTERED, _UNSPACED)]
    texts = list(map(_Text, words, np.select(is_in, [_LETTERS_IN_A_LINK, _SYLLABLES_IN_A_LINK], 2).tolist()))
    differ[at] = [texts[a].differs(texts[b]) for a, b in ends.reshape(2, -1).T.tolist()]
    return differ


class _Text:
    def __init__(self, words: list[str], span: int) -> None:
        self._words, self._span, self._text = words, span, " ".join(words)
        self._links = list(map(hash, zip(*(words[at:] for at in range(span)), strict=False)))
        self._known, self._numbers = set(self._links), {word for word in words if word[0].isdigit()}

    def differs(self, other: "_Text") -> bool:
        if min(len(self._links), len(other._links)) < SHORT:
            return False
        renumbered = self._numbers - other._numbers and other._numbers - self._numbers
        return bool(renumbered) or (self._adds_to(other) and other._adds_to(self)) or self._fills_in_otherwise(other)

    def _adds_to(self, other: "_Text") -> bool:
        shortest = _PASSAGE + self._span - 2
        for run in re.finditer(b"\0{%d,}" % shortest, bytes(map(other._known.__contains__, self._links))):
            # Slips in every other word spoil as many links.
            said = " ".join(self._words[run.start() + 1 : run.end()])
            if len(run[0]) > 3 * shortest or not fuzz.partial_ratio(said, other._text, score_cutoff=_SLIPPED):
                return True
        return False

    def _fills_in_otherwise(self, other: "_Text") -> bool:
        """Whether the two are one form, word for word, but for a few words in one place."""
        start = Prefix.similarity(self._words, other._words)
        mine, theirs = self._words[start:], other._words[start:]
        end = Postfix.similarity(mine, theirs)
        mine, theirs = mine[: len(mine) - end], theirs[: len(theirs) - end]
        if not self._span <= min(len(mine), len(theirs)) <= _PASSAGE * self._span:
            return False
        gap = " " * (self._span == 2)
        return all(alike(gap.join(mine), gap.join(theirs)) < _REWORDED for alike in (fuzz.ratio, fuzz.token_set_ratio))


def other_models(texts: pl.Series, one: Ints, other: Ints) -> Bools:
    """Whether these codes are of one series, as K123 and K124 or A12 and A12s are. Swapped digits are a slip."""

    def differ(first: str, second: str) -> bool:
        a, b = _CODE.fullmatch(first), _CODE.fullmatch(second)
        return bool(a and b and a[1] == b[1] and (sorted(a[2]) != sorted(b[2]) or a[3] != b[3]))

    found, at = np.zeros(len(one), bool), np.flatnonzero(one != other)
    found[at] = list(map(differ, texts.gather(one[at]), texts.gather(other[at])))
    return found


def digits(column: Column) -> Ints:
    """For each amount, a code shared by those that differ from it in nothing but a sign, a decimal point or zeros."""
    return column.texts.str.replace_all(r"\D", "").str.strip_chars("0").rank("dense").to_numpy()


def years(column: Column) -> Floats:
    """Each date's year, with its month as a fraction. NaN if it is unreadable."""
    return (column.values["year"] + column.values["month"] / 12).to_numpy()


def has_birthdays(column: Column) -> bool:
    """Of a column beside people. With no header to go by, they are older and more spread out than dates of visits."""
    if column.type != "date" or not len(years := column.values["year"].drop_nulls().to_numpy()):
        return False
    early, middle, late = np.quantile(years, [0.1, 0.5, 0.9])
    return "birth" in hinted_by(column.name) or bool(late - early >= GENERATION_YEARS and middle < _BORN_BEFORE)


def has_sentences(column: Column) -> bool:
    """Whether it holds texts like headlines: longer than names, and shorter than prose."""
    return column.type == "text" and _SENTENCE <= np.mean(column.texts.str.count_matches(" ").to_numpy()) + 1 <= SHORT


def has_days(column: Column) -> bool:
    return (column.values["day"] > 0).sum() > len(column.values) / 2


def is_small(column: Column) -> bool:
    """Whether it holds whole numbers such as houses have."""
    return bool(column.counts @ column.texts.str.contains(DOOR).to_numpy() > 0.8 * column.counts.sum())


def lacks_numbers(column: Column) -> bool:
    return column.texts.str.contains(r"\d").sum() < len(column.texts) / 2


def is_detail(column: Column) -> bool:
    """Whether duplicates agree in it, and its values are such as tell like things apart: 12, 4B, −2.5 or a vintage."""
    if column.type != "number":
        is_serial = (
            column.type == "code" and column.texts.str.contains(r"^\d{5}\d*$|.{10}").sum() > len(column.texts) / 2
        )
        return column.is_inherent and not is_serial
    is_signed = bool(column.habits.get("plus"))
    return "number" not in hinted_by(column.name) and (is_signed or (column.is_inherent and is_small(column)))


def other_given_names(column: Column, one: Ints, other: Ints) -> Bools:
    """Whether these values begin with two given names, in a column whose values mostly begin with one."""
    firsts = column.texts.str.extract(r"^(\S*)")
    some = firsts.gather_every(len(firsts) // SAMPLE + 1)
    if sum(name in sexes() for name in some) < 0.7 * len(some):
        return np.zeros(len(one), bool)
    return np.array([said is False for said in map(is_one_name, firsts.gather(one), firsts.gather(other))], bool)


def is_variant(column: Column) -> bool:
    """Whether it holds a size, a colour, a brand, a flat's number or the like."""
    is_lettered = column.counts @ column.texts.str.contains(_LETTER).to_numpy() > 0.8 * column.counts.sum()
    hints = hinted_by(column.name)
    is_hinted = bool(hints & {"variant", "brand"}) or ("ordinal" in hints and "number" not in hints)
    return column.type in ("text", "number", "code") and (is_hinted or bool(is_lettered))
