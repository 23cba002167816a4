"""How alike two spellings are: an edit distance in which the changes that romanisers make are cheap."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from labeling.maths.arrays import Bools, Floats, Ints
from learning.maths.names.lexicon import LOOK_ALIKES
from learning.maths.names.spelling import ALPHABET, MOST_LETTERS, VOWELS, skeleton, spell

_ALIKE = {
    0.05: "Aa Wu Wo Ww Yi Yy Ha Hh He Ea Bb Ff Jj",
    0.1: "iy Ye Wv Ei Eu Eo Ee Bp Fv Jg JZ",
    0.15: "ei ou qk vw gG Ae Dd Dz Tt Zj CS",
    0.25: "ae uw ey Ai Ao Au Ya AE AH AY Xh Xk XC Ts TD jg qg qG Ck sS zZ",
    0.35: "aeiouy sz jy ji Yj fv Wv",
    0.5: "bp dt kg bv mn hg Cj Cs zj dz Ch pf Hat",
}
_DROPPED = {0.45: "aeiouAH", 0.35: "yE", 0.5: "hWY", 0.6: "w"}
UNWRITTEN_VOWEL = 0.1
"""The cost of a Latin vowel that Arabic script, which writes only the long ones, has no letter for."""

FIRST_LETTER, SWAP = 0.4, 0.6
UNRELATED = 0.5
"""Spellings are unrelated once the edits cost this share of the longer one."""

SHORT_FORM, INITIAL = 0.6, 0.75

KNOWN_NAME, MARGIN, OTHER_NAME = 0.95, 0.02, 0.3
"""A spelling this close to one of the `LOOK_ALIKES` is that name, and keeps little likeness to the others."""

_LOOK_ALIKES = [spell(name) for name in sorted(LOOK_ALIKES)]
_CODE = np.zeros(128, np.uint8)
_CODE[[ord(letter) for letter in ALPHABET]] = np.arange(1, len(ALPHABET) + 1)


def _costs() -> tuple[Floats, Floats]:
    """The cost of changing a letter; and of dropping one, against Latin script and against Arabic."""
    change = 1 - np.eye(len(ALPHABET) + 1, dtype=np.float32)
    for cost, groups in reversed(_ALIKE.items()):
        for one, other in (pair for group in groups.split() for pair in combinations(_letters(group), 2)):
            change[one, other] = change[other, one] = cost
    drop = np.ones((2, len(change)), np.float32)
    for cost, letters in _DROPPED.items():
        drop[:, _letters(letters)] = cost
    drop[1, _letters(VOWELS[:-1])] = UNWRITTEN_VOWEL
    drop[:, 0] = 0
    return change, drop


def _letters(text: str) -> Ints:
    return _CODE[np.frombuffer(text.encode(), np.uint8)]


_CHANGE, _DROP = _costs()
_CONSONANT_BIT = np.array([sum(1 << ord(c) % 32 for c in skeleton(letter)) for letter in ["", *ALPHABET]], np.uint32)
# An initial alif or ayn only carries the vowel that follows.
_DROP_FIRST = np.where(np.isin(np.arange(len(_CHANGE)), _letters("AE")), 0.3, _DROP[0] + FIRST_LETTER)


class Spellings:
    """Spellings as a padded matrix of letters, so that many pairs are compared at once."""

    def __init__(self, spellings: Sequence[str]) -> None:
        spellings = [*spellings, *_LOOK_ALIKES]
        padded = np.array(spellings, dtype=f"S{MOST_LETTERS}").view(np.uint8).reshape(-1, MOST_LETTERS)
        self.letters = _CODE[padded]
        self.length = (self.letters > 0).sum(axis=1)
        self.number = np.array([spelling.isdigit() for spelling in spellings], bool)
        self.vowelless = np.isin(self.letters, _letters(VOWELS)).sum(axis=1) == 0
        self.consonants = np.bitwise_or.reduce(_CONSONANT_BIT[self.letters], axis=1)
        self.known_as = self._known_names()

    def may_match(self, one: Ints, other: Ints, whole_words: Bools) -> Bools:
        """A quick test on the sets of consonants. Words that were joined must agree more closely."""
        mine, theirs = self.consonants[one], self.consonants[other]
        shared, unshared = np.bitwise_count(mine & theirs), np.bitwise_count(mine ^ theirs)
        short = (self.length == 1)[one] | (self.length == 1)[other]
        return np.where(whole_words, (unshared <= shared + 1) | short, unshared <= 1)

    def likeness(self, one: Ints, other: Ints) -> Floats:
        """From 0 for unrelated spellings to 1 for equal ones."""
        mine, theirs = self.known_as[one], self.known_as[other]
        different_names = (mine >= 0) & (theirs >= 0) & (mine != theirs)
        return self._by_letters(one, other) * np.where(different_names, OTHER_NAME, 1)

    def _known_names(self) -> Ints:
        """For each spelling, which of the `LOOK_ALIKES` it clearly is, or -1."""
        count = len(self.length)
        known = np.arange(count - len(_LOOK_ALIKES), count)
        spelling, name = np.nonzero(self.consonants[:, None] == self.consonants[known])
        likeness = self._by_letters(spelling, known[name])
        best = np.full(count, KNOWN_NAME, likeness.dtype)
        np.maximum.at(best, spelling, likeness)
        near = likeness >= best[spelling] - MARGIN
        known_as = np.full(count, -1)
        known_as[spelling[near]] = name[near]
        return np.where(np.bincount(spelling[near], minlength=count) == 1, known_as, -1)

    def _by_letters(self, one: Ints, other: Ints) -> Floats:
        result = np.zeros(len(one), np.float32)
        sizes = self.length[one] * (MOST_LETTERS + 1) + self.length[other]
        order = np.argsort(sizes.astype(np.int16), kind="stable")
        for rows in np.split(order, np.flatnonzero(np.diff(sizes[order])) + 1) if len(order) else []:
            result[rows] = self._of_equal_lengths(one[rows], other[rows])
        return np.where(self.number[one] | self.number[other], one == other, result)

    def _of_equal_lengths(self, one: Ints, other: Ints) -> Floats:
        mine = self.letters[one, : self.length[one[0]]].T.astype(np.intp, order="C")
        theirs = self.letters[other, : self.length[other[0]]].T.astype(np.intp, order="C")
        shorter, longer = sorted((len(mine), len(theirs)))
        if shorter == 1 and longer > 1:
            return INITIAL * (_CHANGE[mine[0], theirs[0]] <= 0.1)
        drop_mine = _DROP[self.vowelless[other].astype(np.intp), mine]
        drop_theirs = _DROP[self.vowelless[one].astype(np.intp), theirs]
        drop_mine[0] = _DROP_FIRST[mine[0]]
        drop_theirs[0] = _DROP_FIRST[theirs[0]]
        mass = np.maximum(drop_mine.sum(axis=0), drop_theirs.sum(axis=0))
        distance = _edit_cost(mine, theirs, drop_mine, drop_theirs) / (UNRELATED * mass)
        contained = (mine[:shorter] == theirs[:shorter]).all(axis=0) & (shorter >= 4)
        contained |= (mine[-shorter:] == theirs[-shorter:]).all(axis=0) & (shorter >= 5)
        return np.maximum(1 - distance**2, SHORT_FORM * contained)


def _edit_cost(mine: Ints, theirs: Ints, drop_mine: Floats, drop_theirs: Floats) -> Floats:
    """The Damerau-Levenshtein table, filled for all pairs at once. The arguments are letters by pairs."""
    row = np.concatenate([np.zeros_like(drop_theirs[:1]), drop_theirs.cumsum(axis=0)])
    above = row
    for at, letter in enumerate(mine):
        two_above, above = above, row
        row = above + drop_mine[at]
        np.minimum(row[1:], above[:-1] + _CHANGE[letter, theirs], out=row[1:])
        if at:
            swapped = (theirs[:-1] == letter) & (theirs[1:] == mine[at - 1])
            np.minimum(row[2:], two_above[:-2] + SWAP, out=row[2:], where=swapped)
        for column in range(len(theirs)):
            np.minimum(row[column + 1], row[column] + drop_theirs[column], out=row[column + 1])
    return row[-1]
