"""Comparing values by their words. What is left when the shared words are struck out shows how two values differ."""

from typing import NamedTuple

import numpy as np
import polars as pl

from labeling.maths.arrays import Bools, Floats, Ints
from labeling.maths.groups import ranges
from learning.maths.shards import slices
from learning.maths.values.atoms import SHORT, Atoms
from learning.maths.values.likeness import Likeness, edits, ramp, strings
from learning.maths.values.spelling import SHORT_FORM, Spelling

_ATOMS_AT_ONCE = 1_000_000
_MOST_TRIALS = 25
"""With more pairs of words left than this, the values are unlike whatever their slips."""
_EDITED_LETTERS = 64
_CODE_LETTERS = 2
_EDITIONS = ("pro", "max", "mini", "ultra", "lite", "slim", "fe", "ti", "xt")
"""Each makes another product of a name, as a plus does."""


class _Rest(NamedTuple):
    """The atoms of one side that the other lacks. `missing` falls from 1 as a like word is found there."""

    pair: Ints
    atom: Ints
    token: Ints
    missing: Floats


class Wording:
    def __init__(self, texts: pl.Series, atoms: Atoms, rarity: Floats, rows: Ints, of_people: bool) -> None:
        """`rarity` and `rows` are those of each token."""
        self._atoms, self._of_people = atoms, of_people
        self._spelling = Spelling(atoms, rows, of_people)
        self._weights = rarity * np.where(atoms.lengths > 1, 1, 0.7).astype(np.float32)
        self._totals = np.bincount(atoms.value, self._weights[atoms.token], len(texts)).clip(1e-6)
        self._is_word = ~(atoms.is_number | atoms.is_mark)
        self._is_edition = atoms.tokens.is_in(_EDITIONS).to_numpy() & (not of_people)
        self._is_accented = (texts.str.len_bytes() != texts.str.len_chars()).to_numpy()
        self._is_numeral = atoms.is_number | atoms.tokens.is_in(("i", "v")).to_numpy()
        joined = texts.str.head(2 * _EDITED_LETTERS).str.replace_all(" ", "", literal=True)
        self._joined, self._lengths = strings(joined), joined.str.len_chars().to_numpy().astype(np.float32)

    def compare(self, one: Ints, other: Ints) -> Likeness:
        whole = Likeness.equal(len(one))
        size = int(self._atoms.counts[one].sum() + self._atoms.counts[other].sum())
        for part in slices(len(one), max(1, _ATOMS_AT_ONCE * len(one) // max(size, 1))):
            whole.put(part, self._compare(one[part], other[part]))
        return whole

    def _compare(self, one: Ints, other: Ints) -> Likeness:
        atoms, count = self._atoms, len(one)
        rests = [self._rest(one, other), self._rest(other, one)]
        self._forgive(rests[0], rests[1], self._is_accented[one] & self._is_accented[other])
        self._forgive_initials(rests[0], rests[1], count)
        self._forgive_initials(rests[1], rests[0], count)
        lost = [np.bincount(rest.pair, rest.missing * self._weights[rest.token], count) for rest in rests]
        kept = [(1 - gone / self._totals[side]).clip(0) for gone, side in zip(lost, (one, other), strict=True)]
        alike, within = np.sqrt(kept[0] * kept[1]), np.maximum(*kept)

        def worst(counted: Bools) -> list[Floats]:
            """For each side, how surely it has such a token that the other lacks."""
            return [_greatest(rest.pair, rest.missing * counted[rest.token], count) for rest in rests]

        sizes = atoms.counts[one], atoms.counts[other]
        is_short = np.maximum(*sizes) <= SHORT
        numbers = worst(atoms.is_number)
        replaced = ramp(np.minimum(*worst(self._is_word)), 0.2, 0.8)

        # Slips that move a space spoil the words but not the letters. Shared words need no such second look.
        longer = np.maximum(self._lengths[one], self._lengths[other])
        at = np.flatnonzero((longer <= _EDITED_LETTERS) & (alike < 0.9) & ((alike < 0.3) | (sizes[0] != sizes[1])))
        spelt = 1 - 1.5 * edits(self._joined[one[at]], self._joined[other[at]]) / longer[at].clip(1)
        alike[at] = np.maximum(alike[at], spelt * np.where(np.minimum(*numbers)[at] > 0, 0.8, 1))
        replaced[at[(spelt > 0.8) & (sizes[0][at] != sizes[1][at])]] = 0

        numerals = worst(self._is_numeral)
        conflicts = {
            "number": np.maximum(*map(np.minimum, numbers, numerals[::-1])) * is_short,
            "extra": np.abs(numbers[0] - numbers[1]) * is_short,
            "mark": np.maximum(*(self._marked(rest, count) for rest in rests)) * is_short,
            "word": replaced * is_short,
            "passage": ramp(1 - within, 0.03, 0.3) * (np.minimum(*sizes) > SHORT),
        }
        if self._of_people:
            generations = np.minimum(*worst(atoms.is_number | self._spelling.is_generation))
            conflicts["name"] = np.maximum(replaced, generations) * is_short
        return Likeness(alike.clip(max=0.99), np.maximum(within, alike), conflicts)

    def _rest(self, one: Ints, other: Ints) -> _Rest:
        pair, atom = self._atoms.lacking(one, other)
        return _Rest(pair, atom, self._atoms.token[atom], np.ones(len(pair), np.float32))

    def _forgive(self, first: _Rest, second: _Rest, accented: Bools) -> None:
        """Try each word that is left on one side against each on the other."""
        count = len(accented)
        mine, theirs = (np.flatnonzero(self._is_word[rest.token]) for rest in (first, second))
        many = [np.bincount(rest.pair[at], minlength=count) for rest, at in ((first, mine), (second, theirs))]
        trials = (many[1] * (many[0] * many[1] <= _MOST_TRIALS))[first.pair[mine]]
        theirs = theirs[ranges((np.cumsum(many[1]) - many[1])[first.pair[mine]], trials)]
        mine = np.repeat(mine, trials)
        tokens = first.token[mine], second.token[theirs]
        missing = 1 - self._spelling.credit(*tokens, accented[first.pair[mine]])
        # A word that has found its like is not also what a letter stands for, as Bellweg is not the b of 12b.
        is_letter = self._atoms.lengths[np.array(tokens)] == 1
        for rest, at, other_is_letter in ((first, mine, is_letter[1]), (second, theirs, is_letter[0])):
            is_found = np.bincount(at[~other_is_letter & (missing < 0.5)], minlength=len(rest.pair)) > 0
            missing[other_is_letter & is_found[at]] = 1
        np.minimum.at(first.missing, mine, missing)
        np.minimum.at(second.missing, theirs, missing)

    def _forgive_initials(self, short: _Rest, long: _Rest, count: int) -> None:
        """Where all that one has left is a word made of the other's initials, as LLP or IBM is."""
        lengths, left = self._atoms.lengths[short.token], np.bincount(long.pair, minlength=count)
        is_alone = (np.bincount(short.pair, minlength=count) == 1)[short.pair] & self._is_word[short.token]
        at = np.flatnonzero(
            is_alone & (lengths > 1) & (left[short.pair] >= lengths) & (left[short.pair] <= 2 * lengths)
        )
        first, size = (np.cumsum(left) - left)[short.pair[at]], left[short.pair[at]]
        for place in np.flatnonzero(self._spelling.begin_alike(short.token[at], long.token[first])).tolist():
            words = slice(first[place], first[place] + size[place])
            if not self._of_people and self._spelling.abbreviates(short.token[at[place]], long.token[words]):
                short.missing[at[place]], long.missing[words] = (1 - SHORT_FORM,) * 2

    def _marked(self, rest: _Rest, count: int) -> Floats:
        """Whether a sign, or a letter of a code, is added to something that both have: C++ to C, or A12s to A12."""
        atoms = self._atoms
        is_mark = atoms.is_mark[rest.token]
        at = np.flatnonzero(is_mark | (self._is_word[rest.token] & (atoms.lengths[rest.token] <= _CODE_LETTERS)))
        atom, pair, found = rest.atom[at], rest.pair[at], np.zeros(len(at), bool)
        for step in (-1, 1):
            beside, next_left = (atom + step) % len(atoms.token), (at + step) % max(len(rest.atom), 1)
            is_shared = (rest.atom[next_left] != beside) | (rest.pair[next_left] != pair)
            is_glued = atoms.glued[beside if step > 0 else atom]
            found |= is_glued & is_shared & (is_mark[at] | atoms.is_number[atoms.token[beside]])
        edition = _greatest(rest.pair, ramp(rest.missing, 0.2, 0.8) * self._is_edition[rest.token], count)
        return np.maximum(edition, _greatest(pair, ramp(rest.missing[at], 0.2, 0.8) * found, count))


def _greatest(pair: Ints, values: Floats, count: int) -> Floats:
    greatest = np.zeros(count, np.float32)
    np.maximum.at(greatest, pair, values.astype(np.float32, copy=False))
    return greatest
