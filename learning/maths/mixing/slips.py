"""Telling a language model's slips from what it knows better than the content.

Where the model knows better, it parts fewer pairs the more alike they look. Slips take no heed of looks, so they show
as a share that it parts however sure the content is: the upper asymptote of Barton and Lord's logistic model (1981).
"""

from dataclasses import replace

import numpy as np
from scipy.special import expit

from aggregation.maths.pairs.lesson import Lesson
from aggregation.maths.pairs.votes import Votes
from labeling.maths.arrays import Bools, Floats, Ints
from learning.maths.scorer import Evidence

SLOPES, LEVELS = (0.5, 1.5), (-8.0, 4.0)
"""How far the content's log odds may be off."""
MOST_SLIPS = 0.25
LEAST_EVIDENCE = 2.5
"""The log-likelihood that slips must add before any is believed in."""
LEAST_ODDS = 3.0
"""The odds of a slip at which the content is preferred to the model's word."""
UNEXPLAINED = 1.0
"""The log odds that a parted pair must keep once the model has taught the scorer. With less, it follows a rule."""


def without_slips(opinion: Votes, content: Evidence) -> Votes:
    """The opinion, with "can't tell" for each item that it has most likely misplaced.

    That such an item is none of those that it does not look like still holds.
    """
    row = content.pairs.find(opinion.pairs.left, opinion.pairs.right)
    alike = np.r_[content.prior, 0][row] > 0
    slipped = _slipped(opinion[alike], row[alike], content)
    kept = opinion[~((np.isin(opinion.left, slipped) | np.isin(opinion.right, slipped)) & (alike | opinion.same))]
    unsure = np.r_[opinion.unsure, slipped]
    return replace(kept, unsure=unsure, unsure_by=np.zeros_like(unsure))


def _slipped(opinion: Votes, row: Ints, content: Evidence) -> Ints:
    """`opinion` is on pairs that look alike, and `row` has their places in the content."""
    same, odds, ends = opinion.same, content.prior[row].astype(float), np.stack([opinion.left, opinion.right])
    shown = np.bincount(ends.ravel(), minlength=opinion.n_items)
    # An item that is misplaced is so in all its pairs, which are one observation.
    worth = 1 / shown[ends].max(axis=0, initial=1)
    doubted = ~same & (_slip_odds(odds, same, worth) > LEAST_ODDS)
    if doubted.any():
        features = content.features[row]
        lesson = Lesson.before_answers(content).taught(features, odds, same.astype(float), worth)
        doubted &= odds + lesson.correction(features) > UNEXPLAINED
    # Of a pair's two items, the one that it parts from more of its look-alikes is the misplaced one.
    parted = (np.bincount(ends[:, ~same].ravel(), minlength=len(shown)) / (shown + 1))[ends]
    return np.unique(ends[doubted & (parted == parted.max(axis=0, initial=0))])


def _slip_odds(odds: Floats, same: Bools, worth: Floats) -> Floats:
    """For each pair, if the model parts it: the odds that this is a slip."""
    # Imported here, since it takes a third of a second and a run with no answers needs none of it.
    from scipy.optimize import minimize

    steps, step = np.unique(odds.round(1), return_inverse=True)
    joined, parted = (np.bincount(step, worth * side, len(steps)) for side in (same, ~same))

    def loss(at: Floats) -> float:
        chance = (1 - at[2]) * expit(at[0] * steps + at[1])
        return -float(joined @ np.log(chance) + parted @ np.log1p(1e-12 - chance))

    never, some = (minimize(loss, [1, 0, most / 2], bounds=[SLOPES, LEVELS, (0, most)]) for most in (0, MOST_SLIPS))
    slope, level, rate = some.x
    return (never.fun - some.fun > LEAST_EVIDENCE) * rate * np.exp(slope * odds + level)
