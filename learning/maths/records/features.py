"""The features that a project's own answers weigh: the general score, a few of its inputs, and each column."""

from collections.abc import Sequence

import numpy as np

from labeling.maths.arrays import Floats, Ints
from learning.maths.blockwise import NO_MATCH
from learning.maths.records.comparison import ENOUGH, LIKENESS
from learning.maths.records.general import HOPELESS, SECOND, Network, SecondLook
from learning.maths.records.table import Records
from learning.maths.scorer import OTHER_WAY
from learning.maths.values.parting import parted

BASE_RATE, SCORE, UNLIKE = "base rate of matches", "alike overall", "little in common"
IDENTICAL, SAME_SOURCE, VETO = "identical", "from the same source", "a detail that parts them"
SAME_LIST, ONE_EACH = "from the same list", "a list names a thing once"
_INPUTS = {
    UNLIKE: "first guess",
    "similar spelling": "similar spelling",
    "shared words": "shared words",
    "one's words are within the other": "one's words are within the other",
    "a rare word in common": "a rare word in common",
    "shared numbers and codes": "shared numbers and codes",
    "different numbers and codes": "different numbers and codes",
    "shared steady words": "shared steady words",
    "steady words that each lacks": "steady words that each lacks",
    "steady words that one lacks": "steady words that one lacks",
    SAME_SOURCE: "within a source",
    SAME_LIST: "within a source, if they are lists",
    "ahead of the best rival": "ahead of the best rival in its source, least",
    "one has better matches": "rivals ahead by the columns, most",
    "both have better matches": "rivals ahead by the columns, least",
    "both match the same other records": "share of the smaller circle in common",
}
"""For each, the general scorer's input that it is."""
_SPREADS = {BASE_RATE: 1.0, VETO: 0.6, IDENTICAL: 1.0, OTHER_WAY: 0.0, SCORE: 0.2, SAME_LIST: 4.0}
"""How far answers may be expected to move these weights. For the others that is fitted.

The first answers are about doubtful pairs, often within a list. They must blame the list, and not flatten all scores.
"""
MEASURED = (SCORE, *_INPUTS, ONE_EACH)
GENERAL = (BASE_RATE, VETO, IDENTICAL, OTHER_WAY, *MEASURED)
"""The features of any table. After them comes each of `BY_COLUMN` for every column."""
BY_COLUMN = ("agrees", "differs", "conflicts", "tells")
_PLACES = [SECOND.index(name) for name in _INPUTS.values()]
_ONE_EACH = {
    SAME_LIST: -2,
    "ahead of the best rival": 2,
    "one has better matches": -0.5,
    "both have better matches": -0.5,
    "both match the same other records": -1,
}
"""These weights move together where each list names a thing once, so a few answers can move them all."""
_IF_LISTS = [SECOND.index(f"{where}, if they are lists") for where in ("within a source", "across sources")]
_SAID = SECOND.index("enough to go by")
_PARTED = -4
"""The most log odds that a pair keeps if a detail parts it."""
_SUREST = 12
"""The general score levels off towards these log odds, since no table is known that well before any answer."""


def feature_names(columns: Sequence[str]) -> tuple[str, ...]:
    return (*GENERAL, *(f"{column} {verdict}" for verdict in BY_COLUMN for column in columns))


def general_weights(width: int) -> Floats:
    """Before any answer, the general score and the veto are all."""
    return np.isin(np.arange(len(GENERAL) + len(BY_COLUMN) * width), [GENERAL.index(SCORE), GENERAL.index(VETO)]) * 1.0


def spreads(fitted: Floats, width: int) -> Floats:
    """For each feature, from the general scorer's for `MEASURED` and `BY_COLUMN`."""
    named = dict(zip(MEASURED, fitted.tolist(), strict=False)) | _SPREADS
    return np.append([named[name] for name in GENERAL], np.repeat(fitted[len(MEASURED) :], width))


def features_of(
    look: SecondLook, network: Network, shift: float, rows: Ints, records: Records, other: SecondLook | None
) -> Floats:
    """For some of the pairs. A row is all zero if the two records have nothing in common."""
    measured, ends = measured_features(look, network, rows), look.looks.graph.ends[:, rows]
    measured[:, 0] += shift
    score, veto = measured[:, 0], np.zeros(len(rows), np.float32)
    if len(at := np.flatnonzero(score > _PARTED)):
        veto[at] = parted(records.contradictions, ends[0, at], ends[1, at], look.profile.tidiness)
    other_score = general_score(network, other.inputs(rows)) if other else score
    switches = veto * (_PARTED - score), np.equal(*records.copies[ends]), other_score - score
    features = np.column_stack([np.ones(len(rows), np.float32), *switches, measured])
    features[look.looks.comparison.measures[rows, LIKENESS] == 0] = 0
    return features


def measured_features(look: SecondLook, network: Network, rows: Ints) -> Floats:
    """`MEASURED`, and then those by column."""
    inputs, comparison = look.inputs(rows), look.looks.comparison.of(rows)
    one_each = sum(weight * inputs[:, SECOND.index(_INPUTS[name])] for name, weight in _ONE_EACH.items())
    return np.column_stack(
        [
            general_score(network, inputs),
            inputs[:, _PLACES],
            inputs[:, _IF_LISTS].sum(axis=1) * one_each,
            np.nan_to_num(comparison.alike) ** 2,
            ~np.isnan(comparison.alike) * (1 - comparison.within) ** 2,
            comparison.conflict,
            look.profile.column_evidence(comparison.alike),
        ]
    )


def general_score(network: Network, inputs: Floats) -> Floats:
    """The less the thinner record says, the nearer to hopeless. Few such pairs were there to fit the network on."""
    score, thin = _SUREST * np.tanh(network(inputs) / _SUREST), (1 - inputs[:, _SAID] / ENOUGH).clip(0)
    return score - thin * (score - HOPELESS).clip(0)


def log_odds(features: Floats, weights: Floats) -> Floats:
    """A pair with no features has nothing in common, or lies across blocks."""
    # Unlike a matrix product, this rounds a row's sum alike wherever the row stands.
    total = np.einsum("ij,j->i", features, weights.astype(np.float32))
    return np.where(features[:, 0] > 0, total, np.float32(NO_MATCH))


def by_column(features: Floats) -> list[Floats]:
    """A view for each of `BY_COLUMN`."""
    return np.split(features[..., len(GENERAL) :], len(BY_COLUMN), axis=-1)
