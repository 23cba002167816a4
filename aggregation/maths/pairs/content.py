"""What the items' content says of pairs, corrected by the votes."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from aggregation.maths.entities.links import PRIOR_LIMITS
from aggregation.maths.logit_model import fit_choices
from labeling.maths.arrays import Floats, Ints, Pairs

FITTED_PAIRS = 30_000
FEATURE_SPREAD = 0.4
"""How far the votes may be expected to move the log odds, for a standard deviation of one feature."""


class Content(Protocol):
    """Candidate pairs, with features [pairs x k] and the log odds that each is the same before any vote."""

    @property
    def pairs(self) -> Pairs: ...
    @property
    def features(self) -> Floats: ...
    @property
    def prior(self) -> Floats: ...


@dataclass(frozen=True)
class ContentModel:
    """A logistic model on the content's own log odds and its features, which starts by trusting the former."""

    content: Content

    def fit(self, rows: Ints, evidence: Floats) -> Floats:
        """Weights, from the votes' log-likelihood ratios on these of the content's pairs."""
        step = len(rows) // FITTED_PAIRS + 1
        rows, evidence = rows[::step], evidence[::step]
        features = self.content.features[rows].astype(float)
        start = np.r_[0.0, 1.0, np.zeros(features.shape[1])]
        if not len(rows):
            return start
        mean, deviation = features.mean(axis=0), features.std(axis=0).clip(0.05)
        design = np.column_stack([np.ones(len(rows)), self._base(rows), (features - mean) / deviation])
        spread = np.r_[1.0, 0.25, np.full(len(mean), FEATURE_SPREAD)]
        weights = fit_choices(design, evidence, np.arange(len(rows)), start, spread)
        slopes = weights[2:] / deviation
        return np.r_[weights[0] - slopes @ mean, weights[1], slopes]

    def logit(self, weights: Floats, rows: Ints | slice = slice(None)) -> Floats:
        features = self.content.features[rows]
        total = weights[0] + weights[1] * self._base(rows) + features @ weights[2:].astype(features.dtype)
        return total.clip(*PRIOR_LIMITS).astype(np.float32)

    def _base(self, rows: Ints | slice) -> Floats:
        return self.content.prior[rows].clip(*PRIOR_LIMITS)
