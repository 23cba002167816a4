"""A name as weighted words, and the pieces by which those can match another name's."""

import re
from array import array
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import NamedTuple, Self

import numpy as np

from aggregation.maths.rankings.groups import sums
from labeling.maths.arrays import Floats, Ints
from labeling.maths.cells.people import nicknames
from learning.maths.names.lexicon import (
    ARTICLES,
    COMMON,
    GENERATION,
    LOOK_ALIKES,
    PARTICLES,
    SUFFIXES,
    TITLES,
    USUAL_FORM,
)
from learning.maths.names.spelling import MOST_LETTERS, skeleton, spell, split_words
from learning.maths.names.syllables import is_east_asian, sound_of

MOST_WORDS = 16
TITLE_WEIGHT, PARTICLE_WEIGHT, INITIAL_WEIGHT, COMMON_WEIGHT = 0.1, 0.2, 0.4, 0.6

# "Abd" is followed by the article, whose l takes the sound of a following r, s, z, n, t or d.
_SERVANT = re.compile(r"abd(?![aeiou]*l+[ao]h?$)(?:[aeiou]*l|[aeiou]+([rszntd])(?=\1)|[ou]+)?(.{3,})?$")
_TWO_PARTICLES = re.compile(r"\b(van|von|de) (de[nr]?|l[ao]s?)\b")
_ARTICLE = re.compile(r"[ae]l(?=.{4})")
_INITIAL_SOUNDS = {letter: [letter + "h"] for letter in "dgkpstz"} | {"c": ["ch", "s"]}
_MOST_FULL_NAMES = 6
_OWN_NAMES = COMMON | LOOK_ALIKES
_MISREAD = re.compile(r"[a-z]+\d[a-z]+")
_AS_LETTERS = str.maketrans("013459", "oieasg")
_COMMON = {skeleton(spell(word)) for word in COMMON}


class Word(NamedTuple):
    spelling: str
    skeleton: str
    weight: float
    other_forms: tuple[str, ...]


def name_words(name: str) -> list[Word]:
    """The words that tell who is meant. Articles are left out, unless the name has little else."""
    family, comma, given = name.partition(",")
    inverted = comma and "," not in given and given.strip(" .").lower() not in SUFFIXES
    words = split_words(f"{given} {family}" if inverted else name)
    words = _TWO_PARTICLES.sub(r"\1\2", " ".join(words)).split()
    # Only "al" and "el" are articles wherever they stand: "An" or "Il" may be a name.
    kept = [
        word
        for at, word in enumerate(words)
        if word not in ARTICLES or at == len(words) - 1 or (at == 0 and word not in ("al", "el", "the"))
    ]
    parts = _with_sound if is_east_asian(words) else _parts
    return [part for word in kept[:MOST_WORDS] for part in parts(word)][:MOST_WORDS]


def _with_sound(word: str) -> tuple[Word, ...]:
    return tuple(part._replace(other_forms=(*part.other_forms, sound_of(word))) for part in _parts(word))


@cache
def _full_names() -> dict[str, list[str]]:
    """For each English nickname. One that could stand for many names says too little."""
    names = defaultdict(list)
    for name, short in sorted(nicknames()):
        names[short].append(name)
    return {short: full for short, full in names.items() if len(short) > 2 and len(full) <= _MOST_FULL_NAMES}


@lru_cache(maxsize=1 << 17)
def _parts(word: str) -> tuple[Word, ...]:
    """Compounds with "abd" are split, and Arabic script loses its attached article."""
    if (servant := _SERVANT.match(word)) and word != "abd":
        return _parts("abd") + (_parts(servant[2]) if servant[2] else ())
    if word.startswith("عبدال") and word != "عبدالله":
        return _parts("عبد") + _parts(word[3:])
    bare = word[2:] if word.startswith("ال") and len(word) > 3 and word != "الله" else word
    if not (spelling := spell(bare)):
        return ()
    others = [word, USUAL_FORM.get(word, word), _ARTICLE.sub("", word, 1) if _ARTICLE.match(word) else word]
    others += _INITIAL_SOUNDS.get(word, []) + _full_names().get(word, []) * (word not in _OWN_NAMES)
    others += [str(GENERATION[word])] if word in GENERATION else []
    if _MISREAD.fullmatch(word):
        others.append(word.translate(_AS_LETTERS))
    forms = tuple(sorted({spell(other) for other in others} - {spelling}))
    return (Word(spelling, skeleton(spelling), _weight(word, spelling), forms),)


def _weight(word: str, spelling: str) -> float:
    if word in TITLES:
        return TITLE_WEIGHT
    if word in PARTICLES:
        return PARTICLE_WEIGHT
    if len(word) == 1 and not word.isdigit():
        return INITIAL_WEIGHT
    return COMMON_WEIGHT if skeleton(spell(USUAL_FORM.get(word, word))) in _COMMON else 1.0


def pieces(words: Sequence[Word]) -> Iterator[tuple[str, int, int]]:
    """A spelling, the first word that it covers, and how many: writers disagree on where a word ends."""
    for at, word in enumerate(words):
        for form in (word.spelling, *word.other_forms):
            yield form, at, 1
        if at and min(len(word.spelling), len(words[at - 1].spelling)) > 1:
            before = words[at - 1].spelling.removesuffix(word.spelling[0])
            yield (before + word.spelling)[:MOST_LETTERS], at - 1, 2


@dataclass(frozen=True)
class ParsedNames:
    """Many names' words and pieces, end to end."""

    spellings: list[str]
    skeletons: list[str]
    # By name: its pieces.
    start: Ints
    count: Ints
    # By piece. It opens or closes the name if only titles stand before it, or after it.
    spelling: Ints
    first: Ints
    span: Ints
    opens: Ints
    closes: Ints
    word: Ints
    # By word.
    name: Ints
    skeleton: Ints
    weight: Floats

    @classmethod
    def of(cls, names: Sequence[str]) -> Self:
        spellings: dict[str, int] = {}
        skeletons: dict[str, int] = {}
        ends, by_piece, by_word, weights = array("i", [0]), array("i"), array("i"), array("d")
        for place, name in enumerate(names):
            words = name_words(name)
            proper = [at for at, word in enumerate(words) if word.weight > TITLE_WEIGHT] or [0]
            for spelling, first, span in pieces(words):
                code = spellings.setdefault(spelling, len(spellings))
                opens, closes = first <= proper[0] < first + span, first <= proper[-1] < first + span
                by_piece.extend((code, first, span, opens, closes, len(weights) + first))
            for word in words:
                by_word.extend((place, skeletons.setdefault(word.skeleton, len(skeletons))))
                weights.append(word.weight)
            ends.append(len(by_piece) // 6)
        bounds = np.array(ends, np.int64)
        columns = [*np.reshape(by_piece, (-1, 6)).T, *np.reshape(by_word, (-1, 2)).T, np.array(weights)]
        return cls(list(spellings), list(skeletons), bounds[:-1], np.diff(bounds), *columns)

    def weights(self, rarity: Mapping[str, float]) -> tuple[Floats, Floats]:
        """Each name's and each piece's. `rarity` scales the weights of words, by their skeleton."""
        weight = self.weight * np.array([rarity.get(key, 1.0) for key in self.skeletons])[self.skeleton]
        second = np.where(self.span == 2, weight[self.word + self.span - 1], 0)
        return sums(self.name, weight, len(self.start)), weight[self.word] + second

    def rarity(self, among: Ints) -> dict[str, float]:
        """For the words that several of these names have, by skeleton: a weight below 1 that falls as in idf."""
        chosen, width = np.isin(self.name, among), len(self.skeletons) + 1
        counts = np.bincount(np.unique(self.name[chosen].astype(np.int64) * width + self.skeleton[chosen]) % width)
        shared, total = np.flatnonzero(counts > 1), len(np.unique(among)) + 100
        weights = (np.log(total / counts[shared]) / np.log(total)).tolist()
        return dict(sorted((self.skeletons[key], round(w, 3)) for key, w in zip(shared, weights, strict=True)))
