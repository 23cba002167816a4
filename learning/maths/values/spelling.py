"""Whether two words that differ may still mean the same: by a slip, as a short form, or as a nickname."""

import re
from collections.abc import Iterable
from functools import cache, cached_property

import numpy as np

from labeling.maths.arrays import Bools, Floats, Ints, pair_keys
from labeling.maths.cells.people import FEMALE, GENERATIONS, HONOURS, MALE, is_one_name, name_forms, sexes
from labeling.maths.cells.text import VOWEL_SIGNS
from learning.maths.values.atoms import Atoms, places
from learning.maths.values.likeness import edits, ramp, strings

SHORT_FORM, _RARE_SLIP = 0.85, 0.6
_IN_USE = 3
_LONGEST_WORD = 14
"""More letters than this are several words, in a script that has no spaces."""
_THAI_TONES = r"[\u0e48-\u0e4b]"
_FEMININE = r"(?:a|ina|ine|ette|le|ne|а|ия|ія|ه)$"


class Spelling:
    def __init__(self, atoms: Atoms, rows: Ints, of_people: bool) -> None:
        self._rows = rows
        self._tokens, self._lengths, self._of_people = atoms.tokens, atoms.lengths, of_people
        self._strings = strings(atoms.tokens)
        self._is_ascii = atoms.tokens.str.len_bytes().to_numpy() == atoms.lengths
        self._is_size = atoms.tokens.str.contains("^(x{1,4}[sl]|a{2,4}|x[iv]{1,4})$").to_numpy()
        self._initials, self._seconds = (atoms.tokens.str.slice(at, 1).hash().to_numpy() for at in (0, 1))

    def credit(self, one: Ints, other: Ints, accented: Bools) -> Floats:
        """From 0 for another word to nearly 1 for a slip in a long one. `accented`: both values have accents."""
        distance = edits(self._strings[one], self._strings[other])
        first, second = self._lengths[one], self._lengths[other]
        credit = 0.95 * ramp((1 - distance / np.maximum(first, second)).astype(np.float32), 0.45, 0.8)
        # One slip in a word is common. Two are rare, and so is one in its first letter, unless that was swapped.
        rare = (distance > (first // _LONGEST_WORD).clip(1)) | (
            (self._initials[one] != self._initials[other])
            & (first == second)
            & (self._seconds[one] == self._seconds[other])
        )
        credit[rare] *= _RARE_SLIP
        if not self._of_people:
            # A slip makes a rare word. Two that are each in use, and differ by a changed letter, are two words.
            few, many = np.sort(self._rows[np.array([one, other])], axis=0)
            at = np.flatnonzero((few >= _IN_USE) & (_IN_USE * few >= many) & (first == second) & (credit > 0))
            credit[at[[sorted(self._strings[one[each]]) != sorted(self._strings[other[each]]) for each in at]]] *= 0.2
        # Rd for Road and J for John: the same first letter, and letters only left out.
        shortened = (distance == np.abs(first - second)) & (self._initials[one] == self._initials[other])
        credit[shortened] = credit[shortened].clip(min=SHORT_FORM)
        if self._consonants is not None:
            # Latin letters with no accent at all may only have been typed without them.
            signed = np.flatnonzero((self._consonants[one] == self._consonants[other]) & (first <= 2 * _LONGEST_WORD))
            swapped = [sorted(self._strings[one[at]]) == sorted(self._strings[other[at]]) for at in signed]
            signed = signed[~np.array(swapped, bool) | (distance[signed] > 1)]
            credit[signed] = ~accented[signed]
        credit[self._is_size[one] | self._is_size[other]] = 0
        if self._of_people:
            near = np.flatnonzero(credit)
            a, b = one[near], other[near]
            turned = (self._masculine[a] == b) | (self._masculine[b] == a)
            # No list knows most names of other scripts, in which short ones often rhyme.
            rhymes = ~self._is_ascii[a] & (self._initials[a] != self._initials[b]) & rare[near]
            credit[near[turned | rhymes]] = 0.2
            known = np.flatnonzero(self._has_forms[one] & self._has_forms[other])
            known = known[np.isin(pair_keys(one[known], other[known]), self._nicknames)]
            at = np.union1d(known, near[self._known[a] & self._known[b]])
            keys, place = np.unique(pair_keys(one[at], other[at]), return_inverse=True)
            said = map(is_one_name, self._strings[keys >> 32], self._strings[keys & 0xFFFFFFFF])
            verdicts = np.array(list(said), float)[place]
            # Joan is no slip for John, since both are names.
            credit[at[verdicts == 0]] *= 0.15
            credit[at[verdicts == 1]] = SHORT_FORM
            credit[self._is_honour[one] & self._is_honour[other]] = 1
        credit[self.sex[one] * self.sex[other] < 0] = 0
        return credit

    def begin_alike(self, one: Ints, other: Ints) -> Bools:
        return self._initials[one] == self._initials[other]

    def abbreviates(self, short: int, words: Ints) -> bool:
        """Words of up to three letters, such as "of", may be left out."""
        initials = (re.escape(word[0]) + "?" * (len(word) <= 3) for word in self._strings[words])
        return bool(re.fullmatch("".join(initials), self._strings[short]))

    def _are_in(self, words: Iterable[str]) -> Bools:
        """Handing the words to Polars would take longer than a few records' whole comparison."""
        return np.fromiter(map(frozenset(words).__contains__, self._strings), bool, len(self._strings))

    @cached_property
    def sex(self) -> Ints:
        """1 for a man's title and -1 for a woman's."""
        return self._are_in(MALE).astype(np.int8) - self._are_in(FEMALE)

    @cached_property
    def is_generation(self) -> Bools:
        return self._are_in(GENERATIONS)

    @cached_property
    def _consonants(self) -> Ints | None:
        """A vowel sign or a tone is no slip: कमल and कोमल are two names, though they have the same consonants."""
        if self._is_ascii.all():
            return None
        bare = self._tokens.str.normalize("NFD").str.replace_all(VOWEL_SIGNS, "")
        # In a few words with no spaces, a vowel is as easily dropped as any letter.
        toneless = self._tokens.str.replace_all(_THAI_TONES, "")
        return bare.zip_with(self._tokens.str.len_chars() <= _LONGEST_WORD, toneless).rank("dense").to_numpy()

    @cached_property
    def _known(self) -> Bools:
        return np.fromiter(map(sexes().__contains__, self._strings), bool, len(self._strings))

    @cached_property
    def _is_honour(self) -> Bools:
        return self._are_in(HONOURS)

    @cached_property
    def _has_forms(self) -> Bools:
        ends = np.append(self._nicknames >> 32, self._nicknames & 0xFFFFFFFF)
        return np.bincount(ends, minlength=len(self._tokens)) > 0

    @cached_property
    def _masculine(self) -> Ints:
        """The token that is this one without its feminine ending, as Mario for Maria and Daniel for Danielle."""
        found = np.full(len(self._tokens), -1)
        for ending, masculine in ((_FEMININE, ""), ("a$", "o"), ("a$", "")):
            at = places(self._tokens, self._tokens.str.replace(ending, masculine))
            found = np.where((found < 0) & (at != np.arange(len(at))) & (self._lengths > 4), at, found)
        return found

    @cached_property
    def _nicknames(self) -> Ints:
        forms = _short_forms()
        place = {token: at for at, token in enumerate(self._strings.tolist()) if token in forms}
        found = [(at, place[short]) for name, at in place.items() for short in forms[name] if short in place]
        return pair_keys(*np.array(found, np.int64).reshape(-1, 2).T)


@cache
def _short_forms() -> dict[str, list[str]]:
    """For every name that is or has a short form."""
    forms: dict[str, list[str]] = {name: [] for pair in name_forms() for name in pair}
    for name, short in name_forms():
        forms[name].append(short)
    return forms
