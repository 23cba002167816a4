"""The log odds of each pair before its own votes: from its content, corrected by the votes on all the others."""

from dataclasses import dataclass, replace
from typing import Protocol, Self

import numpy as np
from scipy.special import expit, logit

from aggregation.maths.choices import fit_choices
from aggregation.maths.entities.links import PRIOR_LIMITS
from aggregation.maths.logistic import fit_logistic
from aggregation.maths.pairs.votes import Votes
from labeling.maths.arrays import Floats, Ints, Pairs
from labeling.maths.groups import components

NOT_A_CANDIDATE = -7.0
BASE_RATES = (-4.0, 3.0)
"""With no content, the rarity of a verdict must not by itself overrule workers who agree on it."""
FITTED_PAIRS = 30_000
ANSWER_WORTH = 4.0
"""How many independent observations one answer amounts to, however many pairs it holds."""
MATURE_ANSWERS = 400
ANCHORS, ANCHORS_WORTH = 2000, 400.0
"""Candidates that keep the content's own odds while features are weighed, as votes fall on the doubtful pairs only."""
# How far votes may be expected to move the log odds: everywhere, in one component, and by a deviation of one feature.
LEVEL_SPREAD, BLOCK_SPREAD, FEATURE_SPREAD = 1.0, 1.0, 0.4
SLOPE_SPREAD = 0.25


class Content(Protocol):
    """Candidate pairs, with features [pairs x k] and the log odds that each is the same before any vote."""

    @property
    def pairs(self) -> Pairs: ...
    @property
    def features(self) -> Floats: ...
    @property
    def prior(self) -> Floats: ...


def maturity(votes: Votes) -> float:
    """From 0 to 1: how far the votes speak for the whole project, by their number or by the items that they cover."""
    return min(1.0, max(votes.coverage, votes.n_answers / MATURE_ANSWERS))


@dataclass(frozen=True)
class Prior:
    """`level + slope * the content's log odds`, plus an offset for each component, as matches vary between them.

    A component is a connected part of the pairs, so that a file of answers alone has them too.
    """

    content: Content | None
    row: Ints
    """Each voted pair's place among the content's, or -1."""
    looks: Floats
    """The content's own log odds for each voted pair."""
    component: Ints
    """Each item's component."""
    home: Ints
    """Each voted pair's component."""
    offset: Floats
    worth: float
    """What one voted pair is worth to a fit, where an independent observation is 1."""
    level: float = 0.0
    slope: float = 1.0

    @classmethod
    def of(cls, votes: Votes, everything: Pairs, content: Content | None) -> Self:
        voted = votes.pairs
        row, looks = np.full(len(voted), -1), np.zeros(len(voted))
        if content:
            row = content.pairs.find(voted.left, voted.right)
            looks[:] = NOT_A_CANDIDATE
            looks[row >= 0] = content.prior[row[row >= 0]]
        component = components(votes.n_items, everything.left, everything.right)
        worth = min(1.0, ANSWER_WORTH * votes.n_answers * maturity(votes) / max(len(voted), 1)) + 1e-6
        return cls(content, row, looks, component, component[voted.left], np.zeros(component.max(initial=0) + 1), worth)

    def of_voted(self) -> Floats:
        fitted = self.level + self.slope * self.looks + self.offset[self.home]
        return np.where(self.row >= 0, fitted, NOT_A_CANDIDATE) if self.content else fitted.clip(*BASE_RATES)

    def refitted(self, probability: Floats, evidence: Floats) -> Self:
        """Calibrated on each voted pair's present probability and its votes' log-likelihood ratio."""
        if self.content:
            rows = self._sample()
            terms = np.column_stack([np.ones(len(rows)), self.looks[rows]])
            start, spread = np.array([0.0, 1.0]), np.array([LEVEL_SPREAD, SLOPE_SPREAD]) * self.worth**0.5
            limits = ((-np.inf, np.inf), (0.1, 3))
            level, slope = fit_choices(terms, evidence[rows], np.arange(len(rows)), start, spread, limits)
            fitted = replace(self, level=level, slope=slope)
        else:
            fitted = replace(self, level=logit((probability.sum() + 1) / (len(probability) + 2)))
        odds = fitted.of_voted()
        before, after = expit(odds), expit(odds + evidence) if self.content else probability
        # One Newton step for every component at once.
        variance = BLOCK_SPREAD**2 * (self.worth if self.content else 1)
        pull = np.bincount(self.home, after - before, len(self.offset)) - self.offset / variance
        weight = np.bincount(self.home, before * (1 - before), len(self.offset)) + 1 / variance
        return replace(fitted, offset=self.offset + (pull / weight).clip(-1, 1))

    def of_candidates(self, content: Content, probability: Floats | None = None) -> Floats:
        """The log odds of all the content's pairs. Given the voted pairs' probabilities, features are weighed anew.

        Fitted to the votes themselves, they would only learn which pairs the crowd finds hard.
        """
        odds = self.level + self.slope * content.prior + self.offset[self.component[content.pairs.left]]
        rows = self._sample()
        if probability is not None and len(rows):
            anchors = np.arange(0, len(odds), len(odds) // ANCHORS + 1)
            at = np.append(self.row[rows], anchors)
            features = content.features[at].astype(float)
            mean, deviation = features.mean(axis=0), features.std(axis=0).clip(0.05)
            terms = np.column_stack([np.ones(len(at)), odds[at], (features - mean) / deviation])
            weights = fit_logistic(
                terms,
                np.append(probability[rows], expit(content.prior[anchors])),
                np.repeat([self.worth, ANCHORS_WORTH / len(anchors)], [len(rows), len(anchors)]),
                start=np.r_[0.0, 1.0, np.zeros(len(mean))],
                spread=np.r_[LEVEL_SPREAD, SLOPE_SPREAD, np.full(len(mean), FEATURE_SPREAD)],
            )
            slopes = (weights[2:] / deviation).astype(np.float32)
            odds = weights[0] - slopes @ mean + weights[1] * odds + content.features @ slopes
        return odds.clip(*PRIOR_LIMITS).astype(np.float32)

    def _sample(self) -> Ints:
        rows = np.flatnonzero(self.row >= 0)
        return rows[:: len(rows) // FITTED_PAIRS + 1]
