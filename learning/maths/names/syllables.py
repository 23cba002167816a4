"""Chinese and Korean names in Latin letters.

Their words are so short that one letter tells two people apart, as in Li and Lu. But the systems of romanisation differ
by more than that, as in Xi and Hsi, or Jeong and Chung.
"""

import re
from functools import lru_cache

from labeling.maths.cells.people import given_names
from learning.maths.names.lexicon import EAST_ASIAN_SURNAMES

_SYLLABLE = r"(?:[zcskptr]h|hs|ts|tz|[bpmfdtnlgkhjqxrzcsyw])?[yw]?[aeiou]{1,3}(?:ng|[nmlkhr])?"
_ONE_OR_TWO = re.compile(f"(?:{_SYLLABLE}){{1,2}}")
_SURNAMES = {"lee": "li", "rhee": "li", "yi": "li", "park": "pak", "choi": "choe", "im": "lim", "yim": "lim"}
_FOLDS = [
    (re.compile(pattern), sound)
    for pattern, sound in (
        ("hs|sh|x", "s"),
        ("[zc]h|t[sz]|[jqzc]", "C"),
        ("(?<!n)g|kh", "k"),
        ("b|ph", "p"),
        ("d|th", "t"),
        ("r", "l"),
        ("(?<=[aeiou])h$", ""),
        ("ee|y", "i"),
        ("eo|ou|oo|eu|uo|u|w|o", "u"),
        ("ien", "ian"),
        (r"(.)\1+", r"\1"),
    )
]


def is_east_asian(words: list[str]) -> bool:
    """Not Katie Lee, whose given name is spelt by other rules."""
    if not 2 <= len(words) <= 4 or EAST_ASIAN_SURNAMES.isdisjoint(words):
        return False
    return all(word in EAST_ASIAN_SURNAMES or _is_syllabic(word) for word in words)


@lru_cache(maxsize=1 << 15)
def _is_syllabic(word: str) -> bool:
    return bool(_ONE_OR_TWO.fullmatch(word)) and not (word in given_names() and not re.fullmatch(_SYLLABLE, word))


@lru_cache(maxsize=1 << 15)
def sound_of(word: str) -> str:
    """The same in every common system."""
    word = _SURNAMES.get(word, word)
    for pattern, sound in _FOLDS:
        word = pattern.sub(sound, word)
    return word
