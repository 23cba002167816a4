"""The default consensus: a worker model, a prior from the content, and entities, each fitted to the others."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.special import expit, logit

from aggregation.maths.entities.clustering import partition_of
from aggregation.maths.entities.constraints import Constraints
from aggregation.maths.entities.link_weights import fit_link_weights
from aggregation.maths.entities.links import DEFAULT_WEIGHTS, VOTES_ALONE_WEIGHTS, Links
from aggregation.maths.entities.partition import Partition
from aggregation.maths.pairs.consensus import Consensus
from aggregation.maths.pairs.content import Content, ContentModel
from aggregation.maths.pairs.quality import worker_quality
from aggregation.maths.pairs.votes import Votes
from aggregation.maths.pairs.workers import WorkerModel
from labeling.maths.arrays import Floats, Ints, Pairs

PAIR_STEPS = 8
"""EM is stopped early on purpose: run to the end, it mistakes errors that workers share for the truth."""
ENTITY_STEPS = 2
TOLERANCE = 0.01
"""The fit has converged if its last step changed the verdict on at most this share of the voted pairs."""
ALIKE = -3.0
NOT_A_CANDIDATE = -7.0


@dataclass(frozen=True)
class Fit:
    votes: Votes
    partition: Partition
    workers: WorkerModel
    ratios: Floats
    content_logit: Floats
    """What the content alone says of each voted pair."""
    earlier_labels: Ints

    @cached_property
    def consensus(self) -> Consensus:
        pairs, labels, earlier = self.votes.pairs, self.partition.labels, self.earlier_labels
        same = labels[pairs.left] == labels[pairs.right]
        changed = same != (earlier[pairs.left] == earlier[pairs.right])
        return Consensus(
            pairs=pairs,
            probability=self.partition.probability(pairs),
            same=same,
            worker_quality=worker_quality(self.votes, self.workers.vote_evidence(self.ratios), self.content_logit),
            worker_weight=(self.ratios[:, 1, 1] - self.ratios[:, 1, 0]).clip(0),
            iterations=PAIR_STEPS + ENTITY_STEPS,
            tolerance=TOLERANCE,
            converged=bool(changed.sum() <= TOLERANCE * len(pairs)),
            notes=_notes(self.votes),
        )


def auto(votes: Votes) -> Consensus:
    return fit_votes(votes).consensus


def fit_votes(votes: Votes, content: Content | None = None, constraints: Constraints | None = None) -> Fit:
    """Fit everything to the votes. With no votes, the entities are those of the content alone."""
    constraints = constraints or Constraints()
    pairs, voted, row = _joined(votes.pairs, content.pairs if content else Pairs.of())
    known = row >= 0
    model = ContentModel(content) if content else None
    prior = np.full(len(votes.pairs), NOT_A_CANDIDATE)
    if content:
        prior[known] = content.prior[row[known]]
    workers = WorkerModel(votes, alike=(prior > ALIKE) if content else np.ones(len(prior), bool))

    probability = votes.count_same / votes.count
    if content:
        probability = expit(prior.clip(-7, 3) + 3 * (2 * probability - 1))
    for _ in range(PAIR_STEPS):
        ratios = workers.ratios(probability)
        evidence = workers.evidence(ratios)
        if model:
            fitted = model.fit(row[known], (evidence / workers.damping)[known])
            prior[known] = model.logit(fitted, row[known])
        else:
            prior[:] = logit((probability.sum() + 1) / (len(probability) + 2))
        probability = expit(prior + evidence)

    scored, priors = np.ones(len(pairs), np.float32), np.zeros(len(pairs), np.float32)
    if model:
        scored[voted[~known]] = 0
        priors[scored > 0] = model.logit(fitted)
    else:
        priors[:] = prior
    links = Links(
        pairs.left, pairs.right, scored, priors, *_spread(len(pairs), voted, evidence / workers.damping, workers.asked)
    )
    start = DEFAULT_WEIGHTS if content else VOTES_ALONE_WEIGHTS
    partition = partition_of(votes.n_items, links, start, constraints)
    earlier = partition.labels
    for _ in range(ENTITY_STEPS - 1 if len(votes) else 0):
        ratios = workers.ratios(partition.probability(votes.pairs))
        links = replace(links, votes=_spread(len(pairs), voted, workers.evidence(ratios) / workers.damping)[0])
        earlier = partition.labels
        weights = fit_link_weights(replace(partition, links=links), start)
        partition = partition_of(votes.n_items, links, weights, constraints)
    return Fit(votes, partition, workers, ratios, prior if content else np.zeros(len(prior)), earlier)


def _spread(n: int, at: Ints, *columns: Floats) -> list[Floats]:
    return [np.bincount(at, column, n).astype(np.float32) for column in columns]


def _joined(voted: Pairs, candidates: Pairs) -> tuple[Pairs, Ints, Ints]:
    """All the pairs; where each voted pair is among them; and where among the candidates, or -1."""
    pairs = voted | candidates if len(candidates) else voted
    return pairs, pairs.find(voted.left, voted.right), candidates.find(voted.left, voted.right)


def _notes(votes: Votes) -> tuple[str, ...]:
    if not len(votes):
        return ("There are no votes, so the result rests on the items' content alone.",)
    notes = []
    if np.count_nonzero(np.bincount(votes.worker)) == 1:
        notes.append("Only one worker voted, so their quality cannot be checked against anyone else's votes.")
    elif votes.ballot[-1] + 1 == len(votes.pairs):
        notes.append("No two workers voted on the same pair, so their quality is only a rough guess.")
    if votes.same.all() or not votes.same.any():
        word = "same" if votes.same.all() else "different"
        notes.append(f'Every vote says "{word}", so careful workers cannot be told from those who always say so.')
    return tuple(notes)
