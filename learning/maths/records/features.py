"""A pair's features: its comparison, and how it stands against the other candidates of its two records."""

from collections.abc import Sequence

import numpy as np

from labeling.maths.arrays import Bools, Floats, Ints, Pairs
from labeling.maths.groups import best_within
from learning.maths.records.comparison import MEASURES, Comparison

CONTEXT = (
    "from the same source",
    "from different sources",
    "likeness across sources",
    "each other's best match across sources",
    "one has a better match across sources",
    "both have a better match across sources",
    "ahead of the next best match",
    "one has a better match",
    "other records look similar too",
)
GENERAL = ("most pairs differ", *MEASURES, *CONTEXT)
_WEIGHTS = (
    -6.24,
    6.2,
    -6.89,
    3.9,
    3.08,
    -1.22,
    2.5,
    -3.01,
    1.27,
    -6.32,
    5.92,
    -9.9,
    5.58,
    -5.62,
    -4.51,
    0.07,
    1.76,
    -3.37,
)
_LIKENESS = np.array([0.4, 0.2, 0, 0.12, -0.06, 0.4, 0, 0], np.float32)


def feature_names(columns: Sequence[str]) -> tuple[str, ...]:
    return (*GENERAL, *(f"{column} {verdict}" for verdict in ("agrees", "differs") for column in columns))


def default_weights(n_columns: int) -> Floats:
    return np.append(_WEIGHTS, np.zeros(2 * n_columns))


def features_of(comparison: Comparison, pairs: Pairs, sources: Ints, n_sources: int, contends: Bools) -> Floats:
    """`contends` says, for the left and the right record of each pair, whether the pair is a rival to its others."""
    likeness = (comparison.measures * _LIKENESS).sum(axis=1).clip(0)
    rivals, crowd = _rivals(pairs, likeness, sources, contends)
    across = sources[pairs.left] != sources[pairs.right]
    # Two sources are mostly two lists that each name a thing once. Among many sources that is rarely so.
    listed = np.float32(1 / max(n_sources - 1, 1) ** 2)
    linked = across * listed
    least, most = likeness - rivals.max(axis=0), likeness - rivals.min(axis=0)
    context = [
        ~across * listed * (n_sources > 1),
        linked,
        linked * likeness,
        linked * np.sqrt(least.clip(0)),
        linked * np.sqrt((-least).clip(0)),
        linked * np.sqrt((-most).clip(0)),
        (1 - linked) * least.clip(0),
        (1 - linked) * (-least).clip(0),
        crowd.mean(axis=0),
    ]
    columns = comparison.columns
    features = np.column_stack(
        [
            np.ones_like(likeness),
            comparison.measures,
            *context,
            np.nan_to_num(columns**2),
            np.nan_to_num((1 - columns) ** 2),
        ]
    ).astype(np.float32)
    features[likeness == 0] = 0
    return features


def _rivals(pairs: Pairs, likeness: Floats, sources: Ints, contends: Bools) -> tuple[Floats, Floats]:
    ends, partners = np.append(pairs.left, pairs.right), np.append(pairs.right, pairs.left)
    groups, group = np.unique((ends.astype(np.int64) << 32) | sources[partners], return_inverse=True)
    scores = (likeness * contends).ravel()
    best = best_within(group, scores, len(groups))
    rivals = scores[best][group]
    floor = np.ones(len(groups), np.float32)
    np.minimum.at(floor, group[contends.ravel()], scores[contends.ravel()])
    scores[best] = 0
    rivals[best] = scores[best_within(group, scores, len(groups))]
    return rivals.reshape(2, -1), (floor[group] * (np.bincount(group, contends.ravel())[group] > 3)).reshape(2, -1)
