"""Get Another Label (Ipeirotis, Provost and Wang 2010), with the distance between ranks as an error's cost."""

from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array
from scipy.special import softmax

from aggregation.maths.rankings.ballots import Ballots, standard_value
from aggregation.maths.rankings.classes import class_votes, rank_classes
from aggregation.maths.rankings.estimate import Estimate, final_ballots, weighted_mean
from labeling.maths.arrays import Floats

TOLERANCE = 1e-2
MOST_ITERATIONS = 10
"""Run on, the confusion matrices fit noise and the classes drift away from the ranks that they stand for."""

POOLED_ANSWERS = 10.0
"""Each row of a worker's confusion matrix starts with this many answers from the whole crowd's."""


def get_another_label(ballots: Ballots) -> Estimate:
    """Dawid-Skene with ranks as classes. A candidate's score is its expected rank."""
    ballots = final_ballots(ballots)
    label, distance = rank_classes(ballots)
    classes = len(distance)
    said = ballots.worker[ballots.ballot] * classes + label
    answers = csr_array(
        (np.ones(len(said)), (said, ballots.item)), shape=(ballots.n_workers * classes, ballots.n_items)
    )
    class_value = standard_value(np.arange(1.0, classes + 1), np.array(classes))
    belief = class_votes(ballots.item, label, ballots.n_items, classes) + 1e-6
    belief /= belief.sum(axis=1, keepdims=True)

    iterations, change = 0, np.inf
    while change > TOLERANCE and iterations < MOST_ITERATIONS:
        counts = (answers @ belief).reshape(-1, classes, classes)  # worker, said, true
        pooled = counts.sum(axis=0) + 1e-3
        counts += POOLED_ANSWERS * pooled / pooled.sum(axis=0)
        confusion = counts / counts.sum(axis=1, keepdims=True)
        prior = belief.mean(axis=0) + 1e-9
        previous = belief
        belief = softmax(np.log(prior) + answers.T @ np.log(confusion).reshape(-1, classes), axis=1)
        iterations, change = iterations + 1, np.abs((belief - previous) @ class_value).mean()

    weighted = weighted_mean(ballots, _quality(confusion, prior, distance))
    return replace(
        weighted,
        # Candidates of one class keep the order of their mean ranks.
        score=belief @ class_value + 1e-3 * weighted.score,
        iterations=iterations,
        tolerance=TOLERANCE,
        converged=bool(change <= TOLERANCE),
    )


def _quality(confusion: Floats, prior: Floats, distance: Floats) -> Floats:
    """One minus the expected cost of a worker's soft labels, as a share of a spammer's."""
    joint = confusion * prior
    soft = joint / joint.sum(axis=2, keepdims=True)
    return 1 - ((joint @ distance) * soft).sum(axis=(1, 2)) / (prior @ distance @ prior)
