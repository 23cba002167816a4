"""Precision, recall and F1 from an audit's verdicts, each with an interval.

A pair stands for one over its chance of being drawn (Horvitz and Thompson). The intervals come from giving each drawn
item a random weight many times over (the Bayesian bootstrap), at times with one more error than was seen on each side:
a sample in which nothing was wrong does not show that nothing is.
"""

from dataclasses import dataclass

import numpy as np

from aggregation.maths.audit.sampling import Sample
from aggregation.maths.ranges import Range
from labeling.maths.arrays import Bools, Floats

DRAWS = 4000
UNSEEN_ERRORS = 1.0
"""In half of the draws. On average that is Jeffreys' prior."""
PLAUSIBLE_SHARE = 0.2
BEYOND_THE_SEARCH = 0.1
"""For each missed match among the neighbours, about this many more lie beyond them."""


@dataclass(frozen=True)
class Measured:
    precision: Range
    recall: Range
    f1: Range


def measure(sample: Sample, same: Bools, judged: Bools) -> Measured:
    """`same` is the verdict on each of the sample's pairs that was `judged`. The others are taken to be like those."""
    if not judged.any():
        return Measured(*[Range(0, 0.5, 1)] * 3)
    random = np.random.default_rng(0)
    inside, outside = sample.together, ~sample.together
    # A pair can be drawn from either of its ends.
    weight = judged / sample.chance / 2
    for side in (inside, outside):
        weight[side] *= side.sum() / max((side & judged).sum(), 1)
    drawn = np.unique(sample.item, return_inverse=True)[1]
    kinds = np.array([inside & same, inside & ~same, outside & same])
    totals = np.array([np.bincount(drawn, weight * kind) for kind in kinds])
    # What was sure to be drawn, and was judged, is known and does not vary.
    open_ = 1 - sample.chance * judged.mean()
    spread = np.array([np.bincount(drawn, weight * kind * open_) for kind in kinds]) / totals.clip(1e-12)
    spread = spread.clip(1e-9)[..., None]
    right, false, missed = (totals[..., None] * random.gamma(1 / spread, spread, (*totals.shape, DRAWS))).sum(axis=1)
    matches = sample.pairs_together + totals[2].sum()
    more = [_more(weight[side] * open_[side], matches, random) for side in (inside, inside, outside)]
    beyond = missed * random.exponential(BEYOND_THE_SEARCH, DRAWS) + sample.unfindable * random.uniform(0, 2, DRAWS)
    # There may be an error that was not seen, or none: the first sets the low end, and the second the high one.
    unseen = np.arange(DRAWS) % 2
    draws = _scores(sample.pairs_together, *(np.array([right, false, missed + beyond]) + unseen * np.array(more)))
    middles = _scores(sample.pairs_together, *(totals.sum(axis=1) + np.array([0, 0, sample.unfindable])))
    return Measured(*(Range.of(figure, float(middle)) for figure, middle in zip(draws, middles, strict=True)))


def _more(stands_for: Floats, matches: float, random: np.random.Generator) -> Floats:
    """How many pairs the verdict that was not seen would stand for.

    It is likelier on a pair of more interest, and unlikely on one so remote that it would outweigh all the matches.
    """
    stands_for = stands_for[stands_for > 0]
    if not len(stands_for):
        return np.zeros(DRAWS)
    likely = 1 / np.sqrt(1 + stands_for) / (1 + (stands_for / (1 + PLAUSIBLE_SHARE * matches)) ** 2)
    return random.gamma(UNSEEN_ERRORS, size=DRAWS) * random.choice(stands_for, DRAWS, p=likely / likely.sum())


def _scores(pairs_together: int, right: Floats, false: Floats, missed: Floats) -> tuple[Floats, Floats, Floats]:
    """As in `metrics`: claiming nothing makes no false claim, and where nothing is wanted nothing is missed."""
    tiny = 1e-9
    precision = (right + tiny) / (right + false + tiny)
    found = precision * pairs_together
    recall = (found + tiny) / (found + missed + tiny)
    return precision, recall, 2 * precision * recall / (precision + recall)
