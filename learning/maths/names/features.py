"""What a trained matcher may weigh. Each feature runs from 0 to 1 and never falls as names grow more alike.

That keeps a model sane when the wrong candidates were picked for sharing words with the query, from
which a free learner would conclude that shared words mean different people.
"""

import re
from collections.abc import Callable, Mapping

import numpy as np
import polars as pl

from aggregation.maths.rankings.groups import codes, divide
from labeling.maths.arrays import Floats, Ints
from learning.maths.names.alignment import WordMatches
from learning.maths.names.auto import alignment_score
from learning.maths.names.lexicon import ARABIC_MARKS, ARTICLES, KUNYAS, PARTICLES, TITLES
from learning.maths.names.plain import jaro_winkler, levenshtein, phonetic, token
from learning.maths.names.spelling import split_words

_ARABIC_ROOT = re.compile(r"abd|m[aou]h[ae]m|[am]+hm|has+an|hus+[ae]|ibrah|khal|y[ou]+s+[eu]f|m[ou]+sta|isma")

RAMPS = 4
"""Each measure is cut into this many ramps, so that a weighted sum of them can be any rising curve."""

MEASURES = (
    "untrained", "by rarity", "best covered", "least covered", "shared weight", "matches", "uncontradicted",
    "first words", "last words", "in order", "levenshtein", "jaro-winkler", "token", "phonetic",
    "query covered", "candidate covered", "query's rest", "candidate's rest", "byname", "brevity",
)  # fmt: skip


class NamePairs:
    """Pairs of names, compared once. Models that differ in the words' rarity share that work."""

    def __init__(self, queries: pl.Series, candidates: pl.Series) -> None:
        self.matches = WordMatches(queries, candidates)
        self.untrained = alignment_score(self.matches.weighed({}))
        self.plain = [measure(queries, candidates) for measure in (levenshtein, jaro_winkler, token, phonetic)]
        self.byname = _of_words(queries, _is_arabic) * _of_words(candidates, _is_byname)
        # Nicknames are short. A name that matches in full loses nothing for being long.
        self.brevity = np.maximum(1 - _of_words(candidates, _proper_words) / 4, self.untrained**4)

    def rarity(self, rows: Ints) -> dict[str, float]:
        """The words' weights, going by the names in these pairs alone."""
        return self.matches.names.rarity(self.matches.sides[:, rows].ravel())

    def features(self, rarity: Mapping[str, float]) -> Floats:
        """Pairs by `MEASURES`."""
        words = self.matches.weighed(rarity)
        least, best = np.sort(divide(words.found, words.total), axis=0)
        contradicted = (words.total - words.found).min(axis=0)
        measures = [
            self.untrained,
            alignment_score(words),
            best,
            least,
            words.found.mean(axis=0) / 2,
            words.matches / 4,
            (1 - contradicted) * (best > 0),
            words.first_words,
            words.last_words,
            words.in_order * best,
            *self.plain,
            *divide(words.found, words.total),
            *(1 - (words.total - words.found) / 3),
            self.byname,
            self.brevity,
        ]
        return np.column_stack(measures).clip(0, 1) * (words.total.min(axis=0) > 0)[:, None]


def ramps(features: Floats) -> Floats:
    """Pairs by (`MEASURES` x `RAMPS`)."""
    return (features[:, :, None] * RAMPS - np.arange(RAMPS)).clip(0, 1).reshape(-1, len(MEASURES) * RAMPS)


def _of_words(names: pl.Series, measure: Callable[[list[str]], float]) -> Floats:
    distinct, code = codes(names)
    return np.array([measure(split_words(name)) for name in distinct.to_list()], float)[code]


def _is_byname(words: list[str]) -> bool:
    return bool(words) and words[0] in KUNYAS


def _is_arabic(words: list[str]) -> bool:
    return any(not word.isascii() or word in ARABIC_MARKS or _ARABIC_ROOT.match(word) for word in words)


def _proper_words(words: list[str]) -> int:
    return sum(word not in ARTICLES and word not in PARTICLES and word not in TITLES for word in words)
