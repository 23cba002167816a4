"""The default consensus: a worker model, a prior from the content, and entities, each fitted to the others."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.special import expit

from aggregation.maths.entities.clustering import partition_of
from aggregation.maths.entities.constraints import Constraints
from aggregation.maths.entities.link_weights import fit_link_weights, fit_votes_alone_weights
from aggregation.maths.entities.links import DEFAULT_WEIGHTS, VOTES_ALONE_WEIGHTS, Links, LinkWeights
from aggregation.maths.entities.partition import Partition
from aggregation.maths.pairs.agreement import agreement
from aggregation.maths.pairs.consensus import Consensus
from aggregation.maths.pairs.prior import Content, Prior, maturity
from aggregation.maths.pairs.quality import quality_notes, worker_quality
from aggregation.maths.pairs.votes import Votes
from aggregation.maths.pairs.workers import WorkerModel
from labeling.maths.arrays import Floats, Ints

# Steps of EM with all workers alike, then with a model for each; one more is taken with entities. It is stopped
# early on purpose: run to the end, it mistakes errors that workers share for the truth.
POOLED_STEPS, WORKER_STEPS = 5, 7
MISS_RATES, LUCK = (0.25, 0.5), (0.0, 1.6)
"""Only a crowd that often misses matches can split a large entity by chance. A few answers cannot show that it does."""
TOLERANCE = 0.01
"""The fit has converged if its last step changed the verdict on at most this share of the voted pairs."""


@dataclass(frozen=True)
class Fit:
    partition: Partition
    prior: Prior
    workers: WorkerModel
    ratios: Floats
    earlier_labels: Ints

    @cached_property
    def consensus(self) -> Consensus:
        votes, labels, earlier = self.workers.votes, self.partition.labels, self.earlier_labels
        left, right = votes.pairs.left, votes.pairs.right
        same = labels[left] == labels[right]
        return Consensus(
            pairs=votes.pairs,
            probability=self.partition.probability(votes.pairs),
            same=same,
            worker_quality=worker_quality(votes, self.workers.vote_evidence(self.ratios), self.prior.looks),
            worker_weight=(self.ratios[:, 1, 1] - self.ratios[:, 1, 0]).clip(0),
            iterations=POOLED_STEPS + WORKER_STEPS + 1,
            tolerance=TOLERANCE,
            converged=bool((same != (earlier[left] == earlier[right])).sum() <= TOLERANCE * len(same)),
            notes=quality_notes(votes),
        )


def auto(votes: Votes) -> Consensus:
    return fit_votes(votes).consensus


def fit_votes(votes: Votes, content: Content | None = None, constraints: Constraints | None = None) -> Fit:
    """Fit everything to the votes. With no votes, the entities are those of the content alone."""
    constraints = constraints or Constraints()
    content = content if content and len(content.pairs) else None
    pairs = votes.pairs | content.pairs if content else votes.pairs
    prior = Prior.of(votes, pairs, content)
    workers = WorkerModel(votes, prior.looks, prior.content is not None)
    prior, probability = _fit_pairs(workers, prior)

    voted = pairs.find(votes.pairs.left, votes.pairs.right) if content else slice(None)
    scored = pairs.find(content.pairs.left, content.pairs.right) if content else slice(None)

    # Early on, a crowd that misses matches cannot be told from content that invents them, so "different" counts less.
    trust = 0.4 + 0.6 * maturity(votes) if content else 1
    agreed = agreement(workers, probability) if content else None

    def column(at: Ints | slice, values: Floats | float) -> Floats:
        filled = np.zeros(len(pairs), np.float32)
        filled[at] = values
        return filled

    def links(ratios: Floats, probability: Floats | None = None) -> Links:
        odds = prior.of_candidates(content, probability) if content else prior.of_voted()
        evidence = workers.damped(workers.evidence(ratios * [trust, 1]))
        sums = column(scored, 1), column(scored, odds), column(voted, evidence), column(voted, workers.asked)
        return Links(pairs.left, pairs.right, *sums)

    def clustered(links: Links, weights: LinkWeights, probability: Floats) -> Partition:
        luck = float(np.interp(workers.miss_rate(probability), MISS_RATES, LUCK)) * maturity(votes)
        if agreed is not None:
            against = (-np.sign(agreed) * links[voted].content(1, 1, weights)).clip(0)
            links = replace(links, votes=links.votes + column(voted, agreed * against))
        return partition_of(votes.n_items, links, weights._replace(luck=luck), constraints)

    start = DEFAULT_WEIGHTS if content else VOTES_ALONE_WEIGHTS
    first = clustered(links(workers.ratios(probability)), start, probability)
    if len(votes):
        probability = first.probability(votes.pairs)
    ratios = workers.ratios(probability)
    first = replace(first, links=links(ratios, probability))
    weights = fit_link_weights(first, worth=prior.worth) if content else fit_votes_alone_weights(first)
    return Fit(clustered(first.links, weights, probability), prior, workers, ratios, first.labels)


def _fit_pairs(workers: WorkerModel, prior: Prior) -> tuple[Prior, Floats]:
    """EM on each pair by itself: the calibrated prior, and the probability of each voted pair."""
    votes = workers.votes
    if (votes.share != 1).any():
        # Groupings count more fully here than between clusters: EM on discounted votes drifts to "nobody knows".
        workers = replace(workers, votes=replace(votes, share=votes.share ** (0.5 if prior.content else 0)))
    probability = votes.count_same / votes.count
    if prior.content:
        probability = expit(prior.looks.clip(-7, 3) + 3 * (2 * probability - 1))
    for step in range(POOLED_STEPS + WORKER_STEPS):
        ratios = workers.ratios(probability, pooled=step < POOLED_STEPS)
        evidence = workers.evidence(ratios)
        prior = prior.refitted(probability, evidence)
        probability = expit(prior.of_voted() + evidence)
    return prior, probability
