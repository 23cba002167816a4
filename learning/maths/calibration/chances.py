"""Each item's `confidence` and each pair's `probability`, calibrated."""

from dataclasses import replace

import numpy as np
from scipy.special import expit, logit

from labeling.maths.arrays import Floats, Pairs
from learning.maths.calibration.signs import Signs
from learning.maths.calibration.weights import Terms, fitted_weights, weighed
from learning.maths.resolution import Resolution

SIDES = ("pair together", "pair apart")
SUREST = 8.0
"""Log odds beyond these tell the truth no better."""
SURE_POWER = 8
"""Only a high confidence is lowered for being unchecked."""


def calibrated(signs: Signs) -> Resolution:
    """The resolution, with the entities' confidence and the consensus's probability corrected."""
    resolution, pairs = signs.resolution, signs.votes.pairs
    if (learnt := resolution.learnt) is None:
        return resolution
    consensus = resolution.consensus
    # A rule or a sure label stands, and so does the verdict of a crowd whose workers have all been measured.
    corrected = probability(signs, pairs, learnt.held_out)
    settled = np.isin(consensus.probability, (0, 1)) & (learnt.worth > 0.5)
    settled |= np.logical_or(*resolution.partition.constraints.settled(pairs, len(signs.items)))
    blended = learnt.worth * consensus.probability + (1 - learnt.worth) * corrected
    return replace(
        resolution,
        consensus=replace(consensus, probability=np.where(settled, consensus.probability, blended)),
        entities=replace(resolution.entities, confidence=confidence(signs)),
    )


def confidence(signs: Signs) -> Floats:
    """The chance that an item's entity and its true one share most of their items.

    The model's own account knows nothing of unfindable matches, nor that the content alone is at times sure and wrong.
    """
    partition = signs.resolution.partition
    own = partition.item_confidence * (1 - (partition.sizes[partition.labels] == 1) * signs.unfindable.clip(max=1))
    own *= 1 - signs.unchecked * fitted_weights()["confidence"]["sure and wrong"] * own**SURE_POWER
    return np.where(partition.constraints.pinned(len(own)), 1.0, own).round(6)


def probability(signs: Signs, pairs: Pairs, odds: Floats) -> Floats:
    """Over a half exactly where the two share an entity. `odds` are the content's, or NaN where there are none."""
    labels = signs.resolution.partition.labels
    together = labels[pairs.left] == labels[pairs.right]
    terms, weights = pair_terms(signs, pairs, odds), fitted_weights()
    chance = expit(np.where(together, *(weighed(terms, weights[side]) for side in SIDES)))
    # What falls on the wrong side of a half is pressed against it, and keeps its order.
    return np.where(together, np.maximum(chance, 0.501 + chance / 500), np.minimum(chance, 0.497 + chance / 500))


def pair_terms(signs: Signs, pairs: Pairs, odds: Floats) -> Terms:
    partition, votes = signs.resolution.partition, signs.votes
    own = _odds(partition.probability(pairs))
    at = votes.pairs.find(pairs.left, pairs.right)
    said = np.append(np.log((votes.count_same + 1) / (votes.count - votes.count_same + 1)), 0)[at]
    larger = np.maximum(*(partition.sizes[partition.labels[side]] for side in (pairs.left, pairs.right)))
    content = np.where(np.isnan(odds), own, odds).astype(float)
    table = signs.of_table
    scaled = {f"own, {name}": own * table[name] for name in ("crowd", "unchecked")}
    return table | scaled | {"own": own, "content": content, "said": said, "size": np.log(larger)}


def _odds(chance: Floats) -> Floats:
    return logit(chance.clip(expit(-SUREST), expit(SUREST)))
