"""What the default consensus arrives at, with content or without."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from aggregation.maths.entities.partition import Partition
from aggregation.maths.pairs.consensus import Consensus
from aggregation.maths.pairs.lesson import Lesson
from aggregation.maths.pairs.quality import quality_notes, worker_quality
from aggregation.maths.pairs.workers import WorkerModel
from labeling.maths.arrays import Floats, Ints, Pairs

# Steps of EM with all workers alike, then with a model for each; one more is taken with entities. It is stopped
# early on purpose: run to the end, it mistakes errors that workers share for the truth.
POOLED_STEPS, WORKER_STEPS = 5, 7
MISS_RATES, LUCK = (0.25, 0.5), (0.0, 1.6)
"""Only a crowd that often misses matches can split a large entity by chance. A few answers cannot show that it does."""
MATURE_ANSWERS = 400
TOLERANCE = 0.01
"""The fit has converged if its last step changed the verdict on at most this share of the voted pairs."""


@dataclass(frozen=True)
class Learnt:
    """What the content says once the answers have corrected it."""

    lesson: Lesson
    candidates: Pairs
    features: Floats
    copies: Ints | None
    odds: Floats
    """For each candidate."""
    held_out: Floats
    """For each voted pair, without what its own votes taught."""
    worth: float
    """What the next answer on a pair is likely to teach, where a sure label is 1."""
    lean: float
    """How far below even odds the cut between entities goes."""


@dataclass(frozen=True)
class Fit:
    partition: Partition
    workers: WorkerModel
    ratios: Floats
    earlier_labels: Ints
    learnt: Learnt | None = None

    @cached_property
    def consensus(self) -> Consensus:
        votes, labels, earlier = self.workers.votes, self.partition.labels, self.earlier_labels
        left, right = votes.pairs.left, votes.pairs.right
        same = labels[left] == labels[right]
        return Consensus(
            pairs=votes.pairs,
            probability=self.partition.probability(votes.pairs),
            same=same,
            worker_quality=worker_quality(votes, self.workers.vote_evidence(self.ratios), self.workers.looks),
            worker_weight=(self.ratios[:, 1, 1] - self.ratios[:, 1, 0]).clip(0),
            iterations=POOLED_STEPS + WORKER_STEPS + 1,
            tolerance=TOLERANCE,
            converged=bool((same != (earlier[left] == earlier[right])).sum() <= TOLERANCE * len(same)),
            notes=quality_notes(votes),
        )


def maturity(workers: WorkerModel) -> float:
    """From 0 to 1: how far the votes speak for the whole project, by their number or by the items that they cover."""
    return min(1.0, max(workers.votes.coverage, workers.votes.n_answers / MATURE_ANSWERS))


def luck(workers: WorkerModel, probability: Floats) -> float:
    return float(np.interp(workers.miss_rate(probability), MISS_RATES, LUCK)) * maturity(workers)
