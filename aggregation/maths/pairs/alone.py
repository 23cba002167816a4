"""The default consensus where there is no content: a worker model and entities, each fitted to the other."""

from dataclasses import replace

import numpy as np
from scipy.special import expit, logit

from aggregation.maths.entities.clustering import partition_of
from aggregation.maths.entities.constraints import Constraints
from aggregation.maths.entities.link_weights import fit_votes_alone_weights
from aggregation.maths.entities.links import VOTES_ALONE_WEIGHTS, Links, LinkWeights
from aggregation.maths.entities.partition import Partition
from aggregation.maths.pairs.fit import POOLED_STEPS, WORKER_STEPS, Fit, luck
from aggregation.maths.pairs.prior import stepped_offsets
from aggregation.maths.pairs.votes import Votes
from aggregation.maths.pairs.workers import WorkerModel
from labeling.maths.arrays import Floats
from labeling.maths.groups import components

BASE_RATES = (-4.0, 3.0)
"""The rarity of a verdict must not by itself overrule workers who agree on it."""


def fit_alone(votes: Votes, constraints: Constraints, lean: float = 0.0) -> Fit:
    pairs, workers = votes.pairs, WorkerModel(votes, np.zeros(len(votes.pairs)), False)
    odds, probability = _fit_pairs(workers)

    def links(ratios: Floats) -> Links:
        sums = np.ones(len(pairs)), odds, workers.damped(workers.evidence(ratios)), workers.asked
        return Links(pairs.left, pairs.right, *(column.astype(np.float32) for column in sums))

    def clustered(links: Links, weights: LinkWeights) -> Partition:
        return partition_of(votes.n_items, links, weights._replace(luck=luck(workers, probability)), constraints, lean)

    first = clustered(links(workers.ratios(probability)), VOTES_ALONE_WEIGHTS)
    probability = first.probability(pairs)
    ratios = workers.ratios(probability)
    first = replace(first, links=links(ratios))
    return Fit(clustered(first.links, fit_votes_alone_weights(first)), workers, ratios, first.labels)


def _fit_pairs(workers: WorkerModel) -> tuple[Floats, Floats]:
    """EM on each pair by itself: its base rate as log odds, and its probability.

    Each connected part of the pairs has a base rate of its own, as matches are commoner in some.
    """
    votes = workers.votes
    if (votes.share != 1).any():
        # Groupings count more fully here than between clusters: EM on discounted votes drifts to "nobody knows".
        workers = replace(workers, votes=replace(votes, share=np.ones_like(votes.share)))
    home = components(votes.n_items, votes.pairs.left, votes.pairs.right)[votes.pairs.left]
    probability, offset = votes.count_same / votes.count, np.zeros(home.max(initial=0) + 1)
    for step in range(POOLED_STEPS + WORKER_STEPS):
        evidence = workers.evidence(workers.ratios(probability, pooled=step < POOLED_STEPS))
        level = logit((probability.sum() + 1) / (len(probability) + 2))
        offset = stepped_offsets(offset, home, expit((level + offset[home]).clip(*BASE_RATES)), probability, 1.0)
        odds = (level + offset[home]).clip(*BASE_RATES)
        probability = expit(odds + evidence)
    return odds, probability
