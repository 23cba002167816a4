"""The plain measures that `auto` is compared with. All see lower-case ASCII, and score from 0 to 1."""

from collections.abc import Callable

import jellyfish
import numpy as np
import polars as pl
from anyascii import anyascii
from rapidfuzz import fuzz, process
from rapidfuzz.distance import JaroWinkler, Levenshtein
from rapidfuzz.utils import default_process

from aggregation.maths.rankings.groups import codes
from labeling.maths.arrays import Floats


def levenshtein(queries: pl.Series, candidates: pl.Series) -> Floats:
    return _compare(queries, candidates, _plain, Levenshtein.normalized_similarity)


def jaro_winkler(queries: pl.Series, candidates: pl.Series) -> Floats:
    return _compare(queries, candidates, _plain, JaroWinkler.normalized_similarity)


def token(queries: pl.Series, candidates: pl.Series) -> Floats:
    """The shared words against each name's own, in any order."""
    return _compare(queries, candidates, _plain, fuzz.token_set_ratio) / 100


def phonetic(queries: pl.Series, candidates: pl.Series) -> Floats:
    """The words' Metaphone codes, in any order."""
    return _compare(queries, candidates, _sounds, fuzz.token_sort_ratio) / 100


def _plain(name: str) -> str:
    return " ".join(default_process(anyascii(name).replace("'", "").replace("`", "")).split())


def _sounds(name: str) -> str:
    return " ".join(jellyfish.metaphone(word) or word for word in _plain(name).split())


def _compare(
    queries: pl.Series, candidates: pl.Series, prepare: Callable[[str], str], scorer: Callable[..., float]
) -> Floats:
    names, code = codes(pl.concat([queries, candidates]))
    prepared = np.array([prepare(name) for name in names.to_list()], object)
    one, other = prepared[code.reshape(2, -1)]
    blank = (one == "") | (other == "")
    return np.where(blank, 0, process.cpdist(one.tolist(), other.tolist(), scorer=scorer, dtype=np.float64))
