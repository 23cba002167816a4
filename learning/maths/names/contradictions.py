"""Small differences by which a reader knows two people apart, however alike the rest of their names is."""

import re
from typing import NamedTuple

import numpy as np
import polars as pl

from labeling.maths.arrays import Bools, Floats, Ints
from labeling.maths.cells.blanks import says_nothing
from labeling.maths.cells.people import FEMALE, MALE, is_one_name
from labeling.maths.cells.text import VIETNAMESE, folded, scripts, words
from learning.maths.names.lexicon import GENERATION, PARTICLES, TITLES
from learning.maths.names.spelling import split_words
from learning.maths.names.syllables import is_east_asian, sound_of
from learning.maths.values import Column
from learning.maths.values.details import other_syllables

CONTRADICTED = 0.55
"""The most that two names can score if they contradict each other."""
_WORTH_A_LOOK = 0.4
_SEX = dict.fromkeys((*MALE, "bin", "ibn", "oglu", "ogly"), 1) | dict.fromkeys((*FEMALE, "bint", "binti", "kyzy"), -1)
_FEMININE = re.compile(r"(.{3,}?)(?:a|ina|ine|ette|le)")
_FEMININE_SURNAME = re.compile(r"(.{2,}(?:[oe]v|in))a")
_OWN_LETTERS = r"[\pL--\p{Latin}\p{Cyrillic}\p{Greek}\p{Arabic}\p{Hebrew}]"
"""The scripts in which names that differ may come out the same in Latin letters."""


class _Name(NamedTuple):
    words: frozenset[str]
    masculine: frozenset[str]
    """What a man would be called: Paul for Paula, Mario for Maria, Ivanov for Ivanova."""
    generation: int
    is_numbered: bool
    """Whether that is a Roman numeral, beside which a lone I or V is one too."""
    sex: int
    sounds: tuple[str, ...]
    """Empty unless the name is Chinese or Korean."""


def kept_share(texts: pl.Series, sides: Ints, scores: Floats) -> Floats:
    """What to multiply each pair's score by: 0 if either is no name, such as "Unknown", and else mostly 1.

    `sides` holds each pair's two places in `texts`, and `scores` how alike they are otherwise.
    """
    at = np.flatnonzero((scores > _WORTH_A_LOOK) & (sides[0] != sides[1]))
    one, other = sides[:, at]
    places = np.unique(sides[:, at])
    names = dict(zip(places.tolist(), map(_read, texts.gather(places).to_list()), strict=True))
    differ = np.array([_differ(names[a], names[b]) for a, b in zip(one.tolist(), other.tolist(), strict=True)], bool)
    share = np.ones(sides.shape[1])
    found = at[differ | _differ_as_written(texts, one, other)]
    # They keep their order, and stay above the pairs that were not worth a look.
    share[found] = np.interp(scores[found], [_WORTH_A_LOOK, 1], [_WORTH_A_LOOK, CONTRADICTED]) / scores[found]
    short = (texts.str.len_chars() < 20).arg_true()
    is_blank = np.zeros(len(texts), bool)
    is_blank[short.to_numpy()] = says_nothing(words(folded(texts.gather(short)))).to_numpy()
    return share * ~is_blank[sides].any(axis=0)


def _read(text: str) -> _Name:
    parts = split_words(text)
    proper = [word for word in parts if word not in TITLES and word not in GENERATION]
    return _Name(
        frozenset(proper) - PARTICLES,
        _masculine(proper),
        next((GENERATION[word] for word in parts[1:] if word in GENERATION), 0),
        not {"ii", "iii", "iv", "vi"}.isdisjoint(parts[1:]),
        next((_SEX[word] for word in parts[:-1] if word in _SEX), int(parts[:1] == ["sr"])),
        tuple(map(sound_of, proper)) if is_east_asian(proper) else (),
    )


def _differ(one: _Name, other: _Name) -> bool:
    if one.sex * other.sex < 0 or (one.generation and other.generation and one.generation != other.generation):
        return True
    if one.sounds and other.sounds:
        rest, other_rest = ("".join(s for s in a.sounds if s not in b.sounds) for a, b in ((one, other), (other, one)))
        return bool(rest and other_rest) and set(rest) != set(other_rest)
    mine, theirs = one.words - other.words, other.words - one.words
    if any(
        a.is_numbered and not b.generation and rest & {"i", "v"}
        for a, b, rest in ((one, other, theirs), (other, one, mine))
    ):
        return True
    if len(mine) == len(theirs) == 1 and all(len(word) == 1 for word in mine | theirs):
        return True
    if len(mine) == len(theirs) == 1 and is_one_name(*sorted(mine | theirs)) is False:
        return True
    return bool(mine and theirs and (one.masculine & theirs or other.masculine & mine))


def _masculine(words: list[str]) -> frozenset[str]:
    given = [found[1] + ending for found in map(_FEMININE.fullmatch, words[:1]) if found for ending in ("", "o")]
    return frozenset([*given, *(found[1] for found in map(_FEMININE_SURNAME.fullmatch, words) if found)])


def _differ_as_written(texts: pl.Series, one: Ints, other: Ints) -> Bools:
    """张伟 and 章薇 sound the same, and so do Hùng and Hưng."""
    differ = np.zeros(len(one), bool)
    for letters in (_OWN_LETTERS, VIETNAMESE):
        if (own := texts.str.normalize("NFC").str.contains(letters).to_numpy()).any():
            script = scripts(texts).to_numpy()
            at = np.flatnonzero(own[one] & own[other] & (script[one] == script[other]))
            column = Column.of(texts.set(pl.Series(~own), ""), "person", len(texts))
            found = column.compare(one[at], other[at])
            differ[at[found.at]] |= found.conflicts.get("name", 0) > 0.5
            differ[at] |= other_syllables(column.texts, column.codes[one[at]], column.codes[other[at]], of_people=True)
    return differ
