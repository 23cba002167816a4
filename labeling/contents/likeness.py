"""How alike two columns are, by their names and by what kind of values they hold."""

import re
from collections import Counter
from dataclasses import dataclass
from math import sqrt
from typing import Self

import numpy as np
import polars as pl
from anyascii import anyascii
from rapidfuzz import fuzz

from labeling.maths.arrays import Floats
from labeling.maths.cells.types import type_of

FORMS = ("email", "phone", "url", "date", "coordinates")
"""Two columns of one of these types are alike however each writes its values."""
_SAME_FORM = 0.6
_CELL_LENGTH = 200
_SYNONYMS = [
    words.split()
    for words in (
        "name title label",
        "price cost amount",
        "brand manufacturer maker make vendor",
        "first given forename firstname fname",
        "last family surname lastname lname",
        "middle middlename",
        "zip postcode postal zipcode plz",
        "city town suburb locality",
        "phone telephone tel mobile",
        "email mail",
        "dob birth born birthday birthdate",
        "address addr street",
        "company organisation organization employer firm",
        "description details abstract",
        "gender sex",
        "state province region",
    )
]


def words_in(cells: pl.Series) -> pl.Series:
    """Each cell's distinct words and numbers. Those of a script with no spaces are its signs."""
    words = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]|[\p{L}\p{M}--\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]+|\d+"
    return cells.str.slice(0, _CELL_LENGTH).str.to_lowercase().str.extract_all(words).list.unique()


def amounts_in(cells: pl.Series) -> pl.Series:
    """Each cell as a number, or null. Only their order matters here."""
    whole = (
        cells.str.replace_all(r"[\s\p{Sc}]", "").str.replace(r"[.,]\d\d?$", "").str.replace_all(r"[.,](\d{3})", "$1")
    )
    return whole.cast(pl.Float64, strict=False).fill_nan(None)


def meanings(name: str) -> set[str]:
    """The words of a column's name, each as the first of its synonyms."""
    words = (word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+", anyascii(name)))
    return {next((group[0] for group in _SYNONYMS if word in group), word) for word in words}


def names_alike(one: str, other: str) -> float:
    mine, theirs = meanings(one), meanings(other)
    spelling = fuzz.ratio(*(re.sub(r"[\W_]", "", name.lower()) for name in (one, other))) / 100
    return max(sqrt(len(mine & theirs) / max(len(mine | theirs), 1)), spelling if spelling > 0.75 else 0)


@dataclass(frozen=True)
class Profile:
    """What a column's values are made of."""

    words: Counter[str]
    letters: Counter[str]
    """Runs of three characters, with every digit as 0."""
    numbers: Floats | None
    """Sorted, if the column is of numbers."""
    kind: str
    """`number`, `text` or one of `FORMS`."""

    @classmethod
    def of(cls, cells: pl.Series) -> Self:
        filled = cells.filter(cells != "")
        words = Counter(dict(words_in(filled).explode().drop_nulls().alias("word").value_counts().iter_rows()))
        letters: Counter[str] = Counter()
        for word, count in words.items():
            padded = f" {'0' * len(word) if word.isdigit() else word} "
            for at in range(len(padded) - 2):
                letters[padded[at : at + 3]] += count
        if (kind := type_of(filled)) in FORMS:
            return cls(words, letters, None, kind)
        numbers = amounts_in(filled).drop_nulls()
        if len(numbers) > 0.8 * len(filled):
            return cls(words, letters, numbers.sort().to_numpy(), "number")
        return cls(words, letters, None, "text")

    def __add__(self, other: "Profile") -> "Profile":
        return Profile(
            self.words + other.words,
            self.letters + other.letters,
            None,
            self.kind if self.kind == other.kind else "text",
        )

    def like(self, other: "Profile") -> float:
        """From 0 to 1."""
        if self.numbers is None or other.numbers is None:
            likeness = (_overlap(self.words, other.words) + _overlap(self.letters, other.letters)) / 2
            if self.kind != other.kind:
                return likeness / 2
            if self.kind == "date" and all(years := [_years(profile.words) for profile in (self, other)]):
                return 0.8 * _overlap(*years)
            return max(likeness, _SAME_FORM) if self.kind in FORMS else likeness
        points = np.append(self.numbers, other.numbers)
        mine, theirs = (np.searchsorted(numbers, points) / len(numbers) for numbers in (self.numbers, other.numbers))
        # Any two columns of numbers may cover one range, so that counts for less than shared words do.
        return 0.6 * (1 - float(np.abs(mine - theirs).max())) + 0.2 * _overlap(self.words, other.words)


def _years(words: Counter[str]) -> Counter[str]:
    return Counter({word: count for word, count in words.items() if re.fullmatch(r"[12]\d{3}", word)})


def _overlap(one: Counter[str], other: Counter[str]) -> float:
    """Bhattacharyya's coefficient."""
    shared = sum(sqrt(one[key] * other[key]) for key in sorted(one.keys() & other.keys()))
    return shared / sqrt(max(one.total() * other.total(), 1))
