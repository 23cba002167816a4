"""The name matchers by name."""

from collections.abc import Callable, Iterable

import numpy as np
import polars as pl

from labeling.errors import InputError
from labeling.maths.arrays import Floats
from learning.maths.names.features import auto
from learning.maths.names.plain import jaro_winkler, levenshtein, phonetic, token

Matcher = Callable[[pl.Series, pl.Series], Floats]

MATCHERS: dict[str, Matcher] = {
    "auto": auto,
    "levenshtein": levenshtein,
    "jaro-winkler": jaro_winkler,
    "token": token,
    "phonetic": phonetic,
}

MOST_CHARACTERS = 300
"""Only this much of a text is compared: edit distances grow with the square of the length."""

DECIMALS = 9
"""Scores that differ only by rounding error must tie."""


def score_names(queries: Iterable[str], candidates: Iterable[str], matcher: str | Matcher = "auto") -> Floats:
    """A score from 0 to 1 for each query and the candidate beside it. A blank name scores 0.

    `matcher` is a name from `MATCHERS`, or a trained `NameModel`.
    """
    if isinstance(matcher, str):
        if matcher not in MATCHERS:
            raise InputError(f"There is no matcher '{matcher}'. Choose from {', '.join(MATCHERS)}.")
        matcher = MATCHERS[matcher]
    one, other = as_names(queries), as_names(candidates)
    if len(one) != len(other):
        raise InputError(f"There are {len(one)} queries for {len(other)} candidates; each pair needs both.")
    return matcher(one, other).round(DECIMALS) if len(one) else np.zeros(0)


def as_names(names: Iterable[str]) -> pl.Series:
    column = names if isinstance(names, pl.Series) else pl.Series(list(names), dtype=pl.String)
    return column.cast(pl.String).fill_null("").str.slice(0, MOST_CHARACTERS).alias("name")
