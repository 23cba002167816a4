"""Ranks as class labels, for the two methods that treat each candidate as a multiple-choice question."""

import numpy as np

from aggregation.maths.rankings.ballots import Ballots
from labeling.maths.arrays import Floats, Ints

MOST_CLASSES = 10
"""Longer lists are cut into tenths: a confusion matrix grows with the square of the classes."""


def rank_classes(ballots: Ballots) -> tuple[Ints, Floats]:
    """Each row's class, from 0 for the best, and the distance |i - j| between classes."""
    count = int(np.clip(ballots.places.max(initial=2), 2, MOST_CLASSES))
    label = ((ballots.place - 0.5) / ballots.places[ballots.ballot] * count).astype(np.int64)
    return label, np.abs(np.subtract.outer(np.arange(count), np.arange(count))).astype(float)


def class_votes(owner: Ints, label: Ints, owners: int, classes: int) -> Floats:
    """How often each item, or each worker, has each class."""
    return np.bincount(owner * classes + label, minlength=owners * classes).reshape(-1, classes).astype(float)
