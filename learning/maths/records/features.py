"""The features that a project's own answers weigh: the general score, a few of its inputs, and each column."""

from collections.abc import Sequence

import numpy as np

from labeling.maths.arrays import Floats, Ints
from learning.maths.blockwise import NO_MATCH
from learning.maths.records.general import SECOND, Network, SecondLook
from learning.maths.records.table import Records
from learning.maths.values.parting import parted

BASE_RATE, SCORE, UNLIKE = "base rate of matches", "alike overall", "little in common"
IDENTICAL, SAME_SOURCE, VETO = "identical", "from the same source", "a detail that parts them"
_INPUTS = {
    UNLIKE: ("first guess", 1.0),
    "similar spelling": ("similar spelling", 2.0),
    "shared words": ("shared words", 2.0),
    "one's words are within the other": ("one's words are within the other", 2.0),
    "a rare word in common": ("a rare word in common", 2.0),
    "shared numbers and codes": ("shared numbers and codes", 1.0),
    "different numbers and codes": ("different numbers and codes", 1.0),
    SAME_SOURCE: ("within a source", 3.0),
    "ahead of the best rival": ("ahead of the best rival in its source, least", 3.0),
    "one has better matches": ("rivals ahead by the columns, most", 0.7),
    "both have better matches": ("rivals ahead by the columns, least", 0.7),
    "both match the same other records": ("share of the smaller circle in common", 1.5),
}
"""For each, the general scorer's input that it is, and how far from zero a table's own weight is expected to lie."""
GENERAL = (BASE_RATE, SCORE, VETO, IDENTICAL, *_INPUTS)
"""The features of any table. After them comes each of `BY_COLUMN` for every column."""
BY_COLUMN = {"agrees": 1.5, "differs": 1.5, "conflicts": 1.5, "tells": 0.3}
_SPREADS = (2.0, 0.3, 0.6, 1.0, *(spread for _, spread in _INPUTS.values()))
_PLACES = [SECOND.index(name) for name, _ in _INPUTS.values()]
_PARTED = -2
"""The most log odds that a pair keeps if a detail parts it."""
_SUREST = 12
"""The general score levels off towards these log odds, since no table is known that well before any answer."""


def feature_names(columns: Sequence[str]) -> tuple[str, ...]:
    return (*GENERAL, *(f"{column} {verdict}" for verdict in BY_COLUMN for column in columns))


def general_weights(width: int) -> Floats:
    """Before any answer, the general score and the veto are all."""
    return np.isin(np.arange(len(GENERAL) + len(BY_COLUMN) * width), [GENERAL.index(SCORE), GENERAL.index(VETO)]) * 1.0


def spreads(width: int) -> Floats:
    return np.append(_SPREADS, np.repeat(list(BY_COLUMN.values()), width))


def features_of(look: SecondLook, network: Network, rows: Ints, records: Records) -> Floats:
    """For some of the pairs. A row is all zero if the two records have nothing in common."""
    inputs, comparison, ends = look.inputs(rows), look.looks.comparison.of(rows), look.looks.graph.ends[:, rows]
    score, veto = _SUREST * np.tanh(network(inputs) / _SUREST), np.zeros(len(rows), np.float32)
    if len(at := np.flatnonzero(score > _PARTED)):
        veto[at] = parted(records.contradictions, ends[0, at], ends[1, at], look.profile.tidiness)
    alike, filled = np.nan_to_num(comparison.alike), ~np.isnan(comparison.alike)
    features = np.column_stack(
        [
            np.ones(len(rows), np.float32),
            score,
            veto * (_PARTED - score),
            np.equal(*records.copies[ends]),
            inputs[:, _PLACES],
            alike**2,
            filled * (1 - comparison.within) ** 2,
            comparison.conflict,
            look.profile.column_evidence(comparison.alike),
        ]
    )
    features[inputs[:, SECOND.index("likeness")] == 0] = 0
    return features


def log_odds(features: Floats, weights: Floats) -> Floats:
    """A pair with no features has nothing in common, or lies across blocks."""
    # Unlike a matrix product, this rounds a row's sum alike wherever the row stands.
    total = np.einsum("ij,j->i", features, weights.astype(np.float32))
    return np.where(features[:, 0] > 0, total, np.float32(NO_MATCH))


def by_column(features: Floats) -> list[Floats]:
    """A view for each of `BY_COLUMN`."""
    return np.split(features[..., len(GENERAL) :], len(BY_COLUMN), axis=-1)
