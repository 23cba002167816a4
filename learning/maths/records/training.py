"""Training the record scorer: move the default weights as far as the votes warrant."""

import numpy as np

from aggregation.maths.choices import fit_choices
from labeling.maths.items import Items
from learning.maths.records.scorer import RecordScorer
from learning.maths.records.serials import serial_columns
from learning.maths.records.table import Records
from learning.maths.records.vocabulary import Vocabulary
from learning.maths.records.weights import default_weights
from learning.maths.resolution import Resolution
from learning.maths.scorer import Evidence

FITTED_PAIRS = 50_000


def train_records(items: Items, evidence: Evidence, resolution: Resolution, *, seed: int = 0) -> RecordScorer:
    links = resolution.partition.links
    links = links[links.asked > 0]
    rows = evidence.pairs.find(links.one, links.other)
    usable = np.flatnonzero(rows >= 0)
    usable = np.random.default_rng(seed).permutation(usable)[:FITTED_PAIRS]
    weights = default_weights(evidence.features, len(items))
    if len(usable):
        weights = fit_choices(
            evidence.features[rows[usable]],
            links.votes[usable],
            np.arange(len(usable)),
            weights,
            np.full(len(weights), 2.0),
        )
    ignored = serial_columns(items.content)
    return RecordScorer(weights, ignored, Vocabulary.of(Records.of(items, ignored).cells))
