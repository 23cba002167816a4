"""What is known of a pair of pages in one block, and the log-odds that this comes to."""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from labeling.maths.arrays import Floats, Ints, Pairs
from learning.maths.pages.graph import PageGraph
from learning.maths.tfidf import pair_products

CONTENT_NAMES = (
    "similar wording",
    "linked through similar pages",
    "both pages have neighbours",
    "few pages to compare",
)
NAMES = (*CONTENT_NAMES, "like pages that workers put together", "labelled pages to go by")
BACKGROUND = ("few pages to compare", "labelled pages to go by")
HALF_TRUSTED = 8
"""With this many labelled pages in a block, what they say counts half."""

FITTED = Path(__file__).with_name("weights.json")
DEFAULT_WEIGHTS = np.array(json.loads(FITTED.read_text()))
"""Fitted by `benchmarks.page_weights`. Training starts from here."""


@dataclass(frozen=True)
class Anchors:
    """The labelled pages, as rows of a graph, and how strongly workers linked each two of them."""

    rows: Ints
    links: Floats

    def __getitem__(self, keep: Ints | slice) -> "Anchors":
        return Anchors(self.rows[keep], self.links[keep][:, keep])


def pair_features(graph: PageGraph, pairs: Pairs, anchors: Anchors) -> Floats:
    """A row of `NAMES` for each pair. Each feature is near zero for a pair about which it says nothing."""
    # An isolated page matches little, but a page with close neighbours is no likelier to match all others.
    crowding = np.log(graph.crowding).clip(max=0)
    surroundings = np.log((pair_products(graph.surroundings, pairs).clip(0) + 0.02) / 0.3)
    features = np.zeros((len(pairs), len(NAMES)), np.float32)
    features[:, 0] = np.sqrt(graph.likeness(pairs)) - 0.15
    # Among a handful of pages, every page reaches every other.
    features[:, 1] = surroundings * graph.size / (graph.size + 25)
    features[:, 2] = np.minimum(crowding[pairs.left], crowding[pairs.right])
    features[:, 3] = max(graph.size**-0.5 - 0.1, 0)
    if count := len(anchors.rows):
        sources = np.zeros((graph.size, count + 1), np.float32)
        sources[anchors.rows, np.arange(count)] = sources[:, count] = 1
        reach = graph.spread(sources).clip(0)
        pull, to_labelled = reach[:, :count], reach[:, :count].sum(axis=1)
        pull /= to_labelled[:, None] + 0.05
        linked = pair_products(pull, pairs, pull @ anchors.links.astype(np.float32))
        # Pages that reach each other far more than they reach labelled ones are about someone new.
        covered = (2 * to_labelled / (reach[:, count] - 1).clip(min=1e-3) * graph.size / count).clip(max=1)
        features[:, 5] = count / (count + HALF_TRUSTED) * np.maximum(covered[pairs.left], covered[pairs.right])
        features[:, 4] = features[:, 5] * np.log((linked + 0.03) / 0.3)
    return features


def terms_of(features: Floats) -> Floats:
    """What the weights multiply: 1, the features, and the content's features again as far as labels are trusted."""
    content, trust = features[:, : len(CONTENT_NAMES)], features[:, -1:]
    return np.hstack([np.ones_like(trust), features, content * trust])


def contributions_of(features: Floats, weights: Floats) -> Floats:
    """What each feature adds to the log-odds. Those in `BACKGROUND` are no reason, and get zero."""
    added = terms_of(features) * weights
    added[:, 1 : len(CONTENT_NAMES) + 1] += added[:, len(NAMES) + 1 :]
    return added[:, 1 : len(NAMES) + 1] * [name not in BACKGROUND for name in NAMES]
