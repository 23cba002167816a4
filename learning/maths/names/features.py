"""What a trained matcher may weigh. Each feature runs from 0 to 1 and never falls as names grow more alike.

That keeps a model sane when the wrong candidates were picked for sharing words with the query, from
which a free learner would conclude that shared words mean different people.
"""

from collections import Counter
from collections.abc import Iterable, Mapping

import numpy as np
import polars as pl

from aggregation.maths.rankings.groups import divide
from labeling.maths.arrays import Floats
from learning.maths.names.alignment import align
from learning.maths.names.auto import alignment_score
from learning.maths.names.plain import jaro_winkler, levenshtein, phonetic, token
from learning.maths.names.words import name_words

RAMPS = 4
"""Each measure is cut into this many ramps, so that a weighted sum of them can be any rising curve."""

MEASURES = (
    "untrained", "by rarity", "best covered", "least covered", "shared weight", "matches", "uncontradicted",
    "first words", "last words", "in order", "levenshtein", "jaro-winkler", "token", "phonetic",
)  # fmt: skip


def word_rarity(names: Iterable[str]) -> dict[str, float]:
    """For the words that several of the names have, by skeleton: a weight below 1 that falls as in idf."""
    distinct = set(names)
    counts = Counter(key for name in distinct for key in {word.skeleton for word in name_words(name)})
    total = len(distinct) + 100
    return {key: round(float(np.log(total / n) / np.log(total)), 3) for key, n in sorted(counts.items()) if n > 1}


def name_features(queries: pl.Series, candidates: pl.Series, rarity: Mapping[str, float]) -> Floats:
    """Pairs by `MEASURES`."""
    words = align(queries, candidates, rarity)
    least, best = np.sort(divide(words.found, words.total), axis=0)
    contradicted = (words.total - words.found).min(axis=0)
    measures = [
        alignment_score(align(queries, candidates)),
        alignment_score(words),
        best,
        least,
        words.found.mean(axis=0) / 2,
        words.matches / 4,
        (1 - contradicted) * (best > 0),
        words.first_words,
        words.last_words,
        words.in_order * best,
        *(measure(queries, candidates) for measure in (levenshtein, jaro_winkler, token, phonetic)),
    ]
    return np.column_stack(measures).clip(0, 1)


def ramps(features: Floats) -> Floats:
    """Pairs by (`MEASURES` x `RAMPS`)."""
    return (features[:, :, None] * RAMPS - np.arange(RAMPS)).clip(0, 1).reshape(-1, len(MEASURES) * RAMPS)
