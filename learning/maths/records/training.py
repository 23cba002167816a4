"""Training the record scorer: move the default weights as far as the votes warrant."""

import numpy as np
from scipy.special import expit

from aggregation.maths.logistic import fit_logistic
from aggregation.maths.pairs.votes import Votes
from labeling.maths.arrays import Floats, Ints
from labeling.maths.items import Items
from learning.maths.records.features import log_odds
from learning.maths.records.scorer import RecordScorer
from learning.maths.records.serials import serial_columns
from learning.maths.records.table import Records
from learning.maths.records.vocabulary import Vocabulary
from learning.maths.records.weights import default_weights
from learning.maths.resolution import Resolution
from learning.maths.scorer import Evidence

FITTED_PAIRS = 50_000
WEIGHT_SPREAD = 3.0
"""How far a table's own weight is expected to lie from the default."""
ENOUGH_OF_EACH = 20
"""With fewer matches than this, or fewer others, the weights move less, lest they learn one pair's quirks."""
LONE_WORKER_TRUST = 0.7
"""With nobody to compare them with, the consensus doubts a lone worker wherever the content disagrees. But one
person's labels are mostly the requester's own, and those very pairs have most to teach."""
_BANDS = (-6, -4, -2, 0, 2)
_STAND_INS = 5000


def train_records(items: Items, votes: Votes, resolution: Resolution, evidence: Evidence, seed: int) -> RecordScorer:
    """Only votes on the evidence's pairs count. The other pairs are too unlike to teach anything."""
    random = np.random.default_rng(seed)
    weights = default_weights(evidence.features, len(items))
    targets = resolution.consensus.probability
    if len(np.unique(votes.worker)) == 1:
        targets = targets + LONE_WORKER_TRUST * (votes.count_same / votes.count - targets)
    rows = evidence.pairs.find(votes.pairs.left, votes.pairs.right)
    if len(used := random.permutation(np.flatnonzero(rows >= 0))[:FITTED_PAIRS]):
        rows, targets, odds = rows[used], targets[used], log_odds(evidence.features, weights)
        others, worth = _missing_near_misses(odds, rows, targets, random)
        targets, worth = np.append(targets, expit(odds[others] - 2)), np.append(np.ones(len(rows)), worth)
        rarer = min(worth @ targets, worth @ (1 - targets))
        spread = WEIGHT_SPREAD * float(np.sqrt(np.clip(rarer, 0.5, ENOUGH_OF_EACH) / ENOUGH_OF_EACH))
        features = evidence.features[np.append(rows, others)]
        weights = fit_logistic(features, targets, worth, start=weights, spread=spread)
    ignored = serial_columns(items.content)
    return RecordScorer(weights, ignored, Vocabulary.of(Records.of(items, ignored).cells))


def _missing_near_misses(odds: Floats, rows: Ints, targets: Floats, random: np.random.Generator) -> tuple[Ints, Floats]:
    """Unlabelled pairs to stand in for near misses that the labels leave out, and how many each counts for.

    A list of known matches, perhaps with random pairs added, would teach that whatever looks a little alike is a
    match. But had the pairs been picked by their looks alone, every band of odds would be labelled as often as the
    surest band, and what is lacking in a band is its non-matches (after Elkan and Noto, 2008).
    """
    # If the labels were picked by looks, the default is about as surprised by the non-matches as by the matches.
    chance = expit(odds[rows])
    lacking = max(0.0, 1 - 1.5 * ((1 - targets) @ chance) / (targets @ (1 - chance) + 1e-9))
    band, n_bands = np.digitize(odds, _BANDS), len(_BANDS) + 1
    pairs, labelled = np.bincount(band, minlength=n_bands), np.bincount(band[rows], minlength=n_bands)
    rate = np.bincount(band[rows], targets, n_bands)[-1] / max(pairs[-1], 1)
    missing = lacking * (rate * pairs - labelled).clip(0)
    others = random.permutation(np.delete(np.arange(len(odds)), rows))[:_STAND_INS]
    return others, (missing / np.bincount(band[others], minlength=n_bands).clip(1))[band[others]]
