"""The log odds of each voted pair before its own votes, against which a crowd's workers are measured."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.special import expit

from aggregation.maths.choices import fit_choices
from aggregation.maths.pairs.lesson import Content
from aggregation.maths.pairs.votes import Votes
from labeling.maths.arrays import Floats, Ints, Pairs
from labeling.maths.groups import components

NOT_A_CANDIDATE = -7.0
FITTED_PAIRS = 30_000
# How far votes may be expected to move the log odds: everywhere, in one component, and in their slope.
LEVEL_SPREAD, COMPONENT_SPREAD, SLOPE_SPREAD = 1.0, 1.0, 0.25


@dataclass(frozen=True)
class Prior:
    """`level + slope * the content's log odds`, plus an offset for each connected part of the pairs."""

    row: Ints
    """Each voted pair's place among the content's, or -1."""
    looks: Floats
    """The content's own log odds for each voted pair."""
    component: Ints
    """Each item's connected part."""
    home: Ints
    """Each voted pair's."""
    offset: Floats
    level: float = 0.0
    slope: float = 1.0

    @classmethod
    def of(cls, votes: Votes, everything: Pairs, content: Content) -> Self:
        row = content.pairs.find(votes.pairs.left, votes.pairs.right)
        looks = np.where(row >= 0, content.prior[row].astype(float), NOT_A_CANDIDATE)
        linked = everything if len(votes) else Pairs.of()
        component = components(votes.n_items, linked.left, linked.right)
        return cls(row, looks, component, component[votes.pairs.left], np.zeros(component.max(initial=0) + 1))

    @property
    def odds(self) -> Floats:
        return np.where(self.row >= 0, self.level + self.slope * self.looks + self.offset[self.home], NOT_A_CANDIDATE)

    @property
    def sample(self) -> Ints:
        """The voted pairs to fit on."""
        rows = np.flatnonzero(self.row >= 0)
        return rows[:: len(rows) // FITTED_PAIRS + 1]

    def refitted(self, evidence: Floats, worth: float) -> Self:
        """Calibrated on each pair's log-likelihood ratio, which counts as `worth` observations."""
        rows = self.sample
        terms = np.column_stack([np.ones(len(rows)), self.looks[rows]])
        start, spread = np.array([0.0, 1.0]), np.array([LEVEL_SPREAD, SLOPE_SPREAD]) * worth**0.5
        limits = ((-np.inf, np.inf), (0.1, 3))
        level, slope = fit_choices(terms, evidence[rows], np.arange(len(rows)), start, spread, limits)
        odds = replace(self, level=level, slope=slope).odds
        offset = stepped_offsets(self.offset, self.home, expit(odds), expit(odds + evidence), worth)
        return replace(self, level=level, slope=slope, offset=offset)

    def local(self, pairs: Pairs) -> Floats:
        """How much commoner matches are around each pair than around the voted pairs in general."""
        mean = self.offset[self.home].mean() if len(self.home) else 0
        return np.where(self.offset != 0, self.offset - mean, 0).astype(np.float32)[self.component[pairs.left]]


def stepped_offsets(offset: Floats, home: Ints, before: Floats, after: Floats, worth: float) -> Floats:
    """One Newton step for every component at once, given each pair's chance before its votes and after."""
    variance = COMPONENT_SPREAD**2 * worth
    pull = np.bincount(home, after - before, len(offset)) - offset / variance
    weight = np.bincount(home, before * (1 - before), len(offset)) + 1 / variance
    return offset + (pull / weight).clip(-1, 1)
