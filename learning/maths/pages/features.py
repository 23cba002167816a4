"""What is known of a pair of pages in one block, and the log-odds that this comes to."""

import numpy as np

from labeling.maths.arrays import Floats, Ints, Pairs
from learning.maths.pages.graph import PageGraph
from learning.maths.tfidf import pair_products

CONTENT_NAMES = (
    "similar wording",
    "linked through similar pages",
    "the more isolated page has close neighbours",
    "the less isolated page has close neighbours",
    "few pages to compare",
)
NAMES = (
    *CONTENT_NAMES,
    "linked to the same labelled pages",
    "worded like the same labelled pages",
    "labelled pages to go by",
)
HALF_TRUSTED = 8
"""With this many labelled pages in a block, what they say counts half."""
UNLABELLED = -1

# Fitted on the tuning names by `python -m benchmarks.page_weights`. Training starts from here.
DEFAULT_WEIGHTS = np.array([-0.21, 7.58, 2.63, 0.58, 0.37, -1.57, 2.09, 1.03, -3.43, -4.41, -0.15, -0.26, -0.46, 0.47])


def pair_features(graph: PageGraph, pairs: Pairs, entities: Ints) -> Floats:
    """A row of `NAMES` for each pair. `entities` has each page's entity, or `UNLABELLED`.

    Each feature is near zero for a pair about which it says nothing.
    """
    crowding = np.log((graph.crowding + 0.003) / 0.08)
    features = np.zeros((len(pairs), len(NAMES)), np.float32)
    features[:, 0] = np.sqrt(graph.likeness(pairs)) - 0.15
    features[:, 1] = pair_products(graph.surroundings, pairs).clip(0) - 0.3
    features[:, 2] = np.minimum(crowding[pairs.left], crowding[pairs.right])
    features[:, 3] = np.maximum(crowding[pairs.left], crowding[pairs.right])
    features[:, 4] = max(graph.size**-0.5 - 0.1, 0)
    if len(labelled := np.flatnonzero(entities != UNLABELLED)):
        trust = len(labelled) / (len(labelled) + HALF_TRUSTED)
        for column, affinity in enumerate(_affinities(graph, labelled, entities[labelled]), start=5):
            # What is added to the sum stands for the entities that nobody has labelled.
            shares = affinity / (affinity.sum(axis=1, keepdims=True) + 0.05)
            features[:, column] = trust * np.log((pair_products(shares, pairs) + 0.02) / 0.1)
        features[:, 7] = trust
    return features


def _affinities(graph: PageGraph, labelled: Ints, entities: Ints) -> tuple[Floats, Floats]:
    """Each page's pull to each labelled entity: through the graph, and by ridge regression on its words."""
    member = (entities[:, None] == np.unique(entities)).astype(np.float32)
    sources = np.zeros((graph.size, member.shape[1]), np.float32)
    sources[labelled] = member
    kernel = graph.likeness_to(labelled) + 0.05
    fitted = np.linalg.solve(kernel[labelled] + np.eye(len(labelled), dtype=np.float32), member)
    return graph.spread(sources).clip(0), (kernel @ fitted).clip(0)


def terms_of(features: Floats) -> Floats:
    """What the weights multiply: 1, the features, and the content's features again as far as labels are trusted."""
    content, trust = features[:, : len(CONTENT_NAMES)], features[:, -1:]
    return np.hstack([np.ones_like(trust), features, content * trust])


def contributions_of(features: Floats, weights: Floats) -> Floats:
    """What each feature adds to the log-odds. With the first weight they sum to it."""
    added = features * weights[1 : len(NAMES) + 1]
    added[:, : len(CONTENT_NAMES)] += features[:, : len(CONTENT_NAMES)] * features[:, -1:] * weights[len(NAMES) + 1 :]
    return added
