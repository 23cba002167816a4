"""A pair's features: its comparison, and how it stands among the other candidates of its two records."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from scipy.special import expit

from labeling.maths.arrays import Bools, Floats, Ints, Pairs
from labeling.maths.groups import best_within
from learning.maths.blockwise import NO_MATCH
from learning.maths.records.comparison import MEASURES, Comparison
from learning.maths.records.vectors import row_sums
from learning.maths.shards import slices

CONTENT = (*MEASURES, "alike overall", "little in common")
GENERAL = (
    "base rate of matches",
    *CONTENT,
    "from the same source",
    "alike across sources",
    "each other's best match",
    "well ahead of the next best match",
    "one has a better match",
    "both have a better match",
    "both match the same other records",
    "each matches other records",
)
"""The features of any table. After them comes how far each column agrees, and then how far each differs."""
AGAINST = (
    "different numbers and codes",
    "conflicting cells",
    "words replaced by others",
    "little in common",
    "from the same source",
    "one has a better match",
    "both have a better match",
    "each matches other records",
)
"""The general features that speak against a match."""
ROUGH_CHANCE = GENERAL.index("alike overall")
"""This feature is a guess at the chance of a match that needs no weights."""

_LIKENESS = np.array([0.4, 0.2, 0.12, -0.06, 0.4, 0, 0, -0.05, 0], np.float32)
"""A plain blend of the measures, by which a record's candidates are ranked."""
_DISPUTES = [MEASURES.index("conflicting cells"), MEASURES.index("words replaced by others")]
_NEGLIGIBLE = 0.02


def feature_names(columns: Sequence[str]) -> tuple[str, ...]:
    return (*GENERAL, *(f"{column} {verdict}" for verdict in ("agrees", "differs") for column in columns))


def features_of(comparison: Comparison, pairs: Pairs, sources: Ints, n_sources: int, found: Bools) -> Floats:
    """A row for each pair, all zero if the two have nothing in common.

    `found` says whether the left record's search found the right, and the reverse. Only such pairs are rivals, so
    a pair's features do not depend on which others were asked for.
    """
    measures, columns = comparison
    likeness = (measures * _LIKENESS).sum(axis=1).clip(0)
    rivals = _rivals(pairs, likeness, sources, found)
    least, most = likeness - rivals.max(axis=0), likeness - rivals.min(axis=0)
    # Two sources are mostly two lists that each name a thing once. Among many sources that is rarely so.
    listed = np.float32(1 / (n_sources - 1) ** 2 if n_sources > 1 else 0)
    linked = listed * (sources[pairs.left] != sources[pairs.right])
    undisputed = likeness - 0.15 * measures[:, _DISPUTES].sum(axis=1)
    chance = (1 - listed) * expit(15 * (undisputed - 0.55)) + linked * (least >= 0) * expit(15 * (likeness - 0.3))

    features = np.empty((len(pairs), len(GENERAL) + 2 * columns.shape[1]), np.float32)
    features[:, 0] = 1
    # Between two lists, being the best on offer counts for more than being alike.
    features[:, 1 : 1 + len(MEASURES)] = measures * (1 - linked / 2)[:, None]
    offered = linked * (likeness / 0.35).clip(max=1)
    context = [
        chance,
        (1 - likeness / (0.5 - linked / 4)).clip(0),
        listed - linked,
        offered,
        offered * np.tanh(30 * least).clip(0),
        offered * np.sqrt(least.clip(0)),
        linked * np.sqrt((-least).clip(0)),
        linked * np.sqrt((-most).clip(0)),
        *_company(pairs, chance, found, len(sources)),
    ]
    for place, values in enumerate(context, 1 + len(MEASURES)):
        features[:, place] = values
    agrees, differs = by_column(features)
    agrees[:], differs[:] = np.nan_to_num(columns**2), np.nan_to_num((1 - columns) ** 2)
    features[likeness == 0] = 0
    return features


def log_odds(features: Floats, weights: Floats) -> Floats:
    """A pair with no features has nothing in common, or lies across blocks."""
    # Unlike a matrix product, this rounds a row's sum alike wherever the row stands.
    total = np.einsum("ij,j->i", features, weights.astype(np.float32))
    return np.where(features[:, 0] > 0, total, np.float32(NO_MATCH))


def by_column(features: Floats) -> list[Floats]:
    """Views of how far each column agrees, and of how far each differs."""
    return np.split(features[..., len(GENERAL) :], 2, axis=-1)


def _rivals(pairs: Pairs, likeness: Floats, sources: Ints, found: Bools) -> Floats:
    """For each end of each pair, the likeness of its best other candidate from the source of the other end."""
    ends, partners = np.append(pairs.left, pairs.right), np.append(pairs.right, pairs.left)
    groups, group = np.unique((ends.astype(np.int64) << 32) | sources[partners], return_inverse=True)
    scores = (likeness * found).ravel()
    best = best_within(group, scores, len(groups))
    rivals = scores[best][group]
    scores[best] = 0
    rivals[best] = scores[best_within(group, scores, len(groups))]
    return rivals.reshape(2, -1)


def _company(pairs: Pairs, chance: Floats, found: Bools, n_records: int) -> list[Floats]:
    """How many other records seem to match both ends of each pair, and how many just one."""
    ends, partners = np.append(pairs.left, pairs.right), np.append(pairs.right, pairs.left)
    links = np.where(found & (chance > _NEGLIGIBLE), chance, 0)
    kept = np.flatnonzero(links)
    graph = sparse.csr_matrix((links.ravel()[kept], (ends[kept], partners[kept])), shape=(n_records, n_records))
    both = np.concatenate(
        [row_sums(graph[pairs.left[part]].minimum(graph[pairs.right[part]])) for part in slices(len(pairs), 200_000)]
    )
    either = row_sums(graph)[ends].reshape(2, -1) - links
    apart = (either - both).clip(0).sum(axis=0)
    return [both / (both + apart + 1), apart / (both + apart + 1)]
