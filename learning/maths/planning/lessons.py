"""Questions whose answers would teach most about all the other pairs. The first of them find where matches end."""

from collections.abc import Callable

import numpy as np
from scipy.special import expit

from aggregation.maths.pairs.fit import Learnt
from labeling.maths.arrays import Bools, Pairs
from learning.maths.planning.questions import Questions

POOL = 1500
"""So many candidates stand for all, the doubtful ones drawn most."""
MOST_LESSONS = 100


def lesson_questions(learnt: Learnt, askable: Callable[[Pairs], Bools], count: int, seed: int) -> Questions:
    """Up to `count` candidates, each worth the number of pairs that its answer is expected to put right.

    Weights that are off by a variance v cost about v/4 errors for each unit of log odds' worth of pairs at the cut.
    Each question is chosen as if those before it had been answered, so they differ from each other.
    """
    random, lesson = np.random.default_rng(seed), learnt.lesson
    interest = expit(-np.abs(learnt.odds.astype(float)) / 2) + 1e-6
    drawn = (POOL * interest / interest.sum()).clip(max=1)
    rows = np.flatnonzero(random.random(len(drawn)) < drawn)
    terms, odds = lesson.terms(learnt.features[rows]), learnt.odds[rows]
    leaning = terms @ lesson.covariance
    # Odd pairs far from the cut seem very unsure, and are nearly always what they look like. They are explored only as
    # far as answers have shown the content to be off.
    variance = (leaning * terms).sum(axis=1).clip(max=lesson.scale**2)
    # Only a pair that may lie at the cut, and has had no answer of its own, can be put right.
    is_open = askable(learnt.candidates[rows])
    at_cut = is_open * np.exp(-(odds**2) / (variance + 1) / 2) / np.sqrt(2 * np.pi * (variance + 1))
    at_stake = (terms.T * (at_cut / drawn[rows])) @ terms / 4
    blur = np.sqrt(1 + np.pi / 8 * variance)
    doubt = expit(odds / blur) * expit(-odds / blur)
    telling, weighed = learnt.worth * doubt * is_open, leaning @ at_stake
    chosen, worths = [], []
    for _ in range(min(count, MOST_LESSONS, int(np.count_nonzero(telling)))):
        share = telling / (1 + telling * np.einsum("ij,ij->i", leaning, terms))
        gains = share * np.einsum("ij,ij->i", leaning, weighed)
        chosen.append(best := int(gains.argmax()))
        worths.append(gains[best])
        reach = share[best] * (terms @ leaning[best])
        leaning, weighed = leaning - np.outer(reach, leaning[best]), weighed - np.outer(reach, weighed[best])
        telling[best] = 0
    pairs = learnt.candidates[rows[np.array(chosen, int)]]
    return Questions(pairs.left, pairs.right, np.array(worths))
