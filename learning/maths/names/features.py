"""What a trained matcher may weigh. Each feature runs from 0 to 1 and never falls as names grow more alike.

That keeps a model sane when the wrong candidates were picked for sharing words with the query, from
which a free learner would conclude that shared words mean different people.
"""

import json
import re
from collections.abc import Mapping, Sequence
from functools import cache, cached_property
from pathlib import Path

import numpy as np
import polars as pl

from aggregation.maths.rankings.groups import divide
from labeling.maths.arrays import Bools, Floats, Ints
from learning.maths.names.alignment import Alignment, WordMatches
from learning.maths.names.contradictions import kept_share
from learning.maths.names.coverage import alignment_score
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
    "either a byname", "both brief", "auto",
)  # fmt: skip
"""Model files name their measures, so one may be added, but none may change its meaning."""
GENERAL_WEIGHTS = Path(__file__).with_name("general.json")
"""`python -m benchmarks.name_weights` fits them."""
_UNLIKE, _VARIANTS = 0.4, 0.7
"""Between these scores of the alignment, it takes over from the general weights."""


def auto(queries: pl.Series, candidates: pl.Series) -> Floats:
    """The matcher that needs no training."""
    return NamePairs(queries, candidates).auto


class NamePairs:
    """Pairs of names, compared once. Models that differ in the words' rarity share that work."""

    def __init__(self, queries: pl.Series, candidates: pl.Series) -> None:
        self.matches = WordMatches(queries, candidates)
        self._names, self._words = (queries, candidates), self.matches.weighed({})
        self.untrained = alignment_score(self._words)
        self.kept = kept_share(self.matches.texts, self.matches.sides, self.untrained)
        described = np.array([_described(split_words(name)) for name in self.matches.texts.to_list()]).reshape(-1, 3)
        is_arabic, is_byname, length = described.T[:, self.matches.sides]
        self.bynames = is_arabic * is_byname[::-1]
        # Nicknames are short. A name that matches in full loses nothing for being long.
        self.brevity = np.maximum([1 - length[1] / 4, 1 - length.sum(axis=0) / 10], self.untrained**4)

    @cached_property
    def auto(self) -> Floats:
        """The alignment knows variants of one name. Among other pairs, the weights know the likelier aliases."""
        measures = self.symmetric()
        general = sum(_curve(measures[name], weights) for name, weights in _general_weights().items())
        general = np.minimum(general, _VARIANTS - 0.01)
        share = ((self.untrained - _UNLIKE) / (_VARIANTS - _UNLIKE)).clip(0, 1)
        return (share * self.untrained + (1 - share) * general) * self.kept * self._named

    def rarity(self, rows: Ints) -> dict[str, float]:
        """The words' weights, going by the names in these pairs alone."""
        return self.matches.names.rarity(self.matches.sides[:, rows].ravel())

    def features(self, rarity: Mapping[str, float]) -> Floats:
        """Pairs by `MEASURES`."""
        words = self.matches.weighed(rarity)
        covered, rests = divide(words.found, words.total), 1 - (words.total - words.found) / 3
        measures = {
            **self.symmetric(words),
            **self._plain,
            "by rarity": alignment_score(words),
            "query covered": covered[0],
            "candidate covered": covered[1],
            "query's rest": rests[0],
            "candidate's rest": rests[1],
            "byname": self.bynames[0],
            "brevity": self.brevity[0],
            "auto": self.auto,
        }
        return np.column_stack([measures[name] for name in MEASURES]).clip(0, 1) * self._named[:, None]

    def symmetric(self, words: Alignment | None = None) -> dict[str, Floats]:
        """The measures that `auto` weighs. It makes no difference to them which name is the query."""
        words = words or self._words
        least, best = np.sort(divide(words.found, words.total), axis=0)
        return {
            "untrained": self.untrained,
            "best covered": best,
            "least covered": least,
            "shared weight": words.found.mean(axis=0) / 2,
            "matches": words.matches / 4,
            "uncontradicted": (1 - (words.total - words.found).min(axis=0)) * (best > 0),
            "first words": words.first_words,
            "last words": words.last_words,
            "in order": words.in_order * best,
            "either a byname": self.bynames.max(axis=0),
            "both brief": self.brevity[1],
        }

    @cached_property
    def _plain(self) -> dict[str, Floats]:
        measures = {"levenshtein": levenshtein, "jaro-winkler": jaro_winkler, "token": token, "phonetic": phonetic}
        return {name: measure(*self._names) for name, measure in measures.items()}

    @property
    def _named(self) -> Bools:
        return self._words.total.min(axis=0) > 0


def ramps(features: Floats) -> Floats:
    """Pairs by (`MEASURES` x `RAMPS`)."""
    return (features[:, :, None] * RAMPS - np.arange(RAMPS)).clip(0, 1).reshape(-1, len(MEASURES) * RAMPS)


def weighted_sum(features: Floats, weights: Floats) -> Floats:
    """The ramps' weighted sum, a measure at a time so that memory stays small."""
    return np.sum([_curve(measure, row) for measure, row in zip(features.T, weights, strict=True)], axis=0)


def _curve(measure: Floats, weights: Floats | list[float]) -> Floats:
    return np.interp(measure, np.linspace(0, 1, RAMPS + 1), np.cumsum([0, *weights]))


def weights_by_name(named: Mapping[str, Sequence[float]]) -> Floats:
    """Measures by ramps. A measure that is not named, as one newer than a model's file, weighs nothing."""
    if named.keys() - set(MEASURES):
        raise ValueError("not the measures of a name model")
    return np.array([named.get(name, np.zeros(RAMPS)) for name in MEASURES], float)


@cache
def _general_weights() -> dict[str, list[float]]:
    return json.loads(GENERAL_WEIGHTS.read_text("utf-8"))


def _described(words: list[str]) -> tuple[float, float, float]:
    """Whether the name is Arabic, whether it is a byname, and how many proper words it has."""
    is_arabic = any(not word.isascii() or word in ARABIC_MARKS or _ARABIC_ROOT.match(word) for word in words)
    proper = sum(word not in ARTICLES and word not in PARTICLES and word not in TITLES for word in words)
    return is_arabic, bool(words) and words[0] in KUNYAS, float(proper)
