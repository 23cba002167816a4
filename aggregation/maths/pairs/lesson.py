"""What answers teach about the content: a Bayesian logistic model, centred on the odds that it had before them."""

from dataclasses import dataclass, replace
from typing import Protocol, Self

import numpy as np
from scipy.linalg import block_diag
from scipy.special import expit

from labeling.maths.arrays import Bools, Floats, Ints, Pairs

LEVEL_SPREAD = 2.5
"""How far from the general scorer's a project's own place to cut is expected to lie, in log odds."""
FEATURE_SPREAD = 0.4
"""The same for a deviation of one feature, where the content names no `spread`."""
SCALES = (0.5, 1.0, 2.0, 4.0)
"""The answers choose among these multiples of the spreads, so the content is trusted as far as they bear it out."""
SWITCH_ODDS = -3.0
"""The log odds, before any answer, that the content's `switch` is on."""
SAMPLE = 4000
WIDE = 300
_NEWTON_STEPS = 25


class Content(Protocol):
    """Candidate pairs, with features [pairs x k] and the log odds that each is the same before any vote."""

    @property
    def pairs(self) -> Pairs: ...
    @property
    def features(self) -> Floats: ...
    @property
    def prior(self) -> Floats: ...
    @property
    def spread(self) -> Floats | None: ...
    @property
    def links(self) -> Floats | None:
        """The `LinkWeights` that suit these odds, if they are known."""

    @property
    def copies(self) -> Ints | None: ...
    @property
    def latecomers(self) -> Bools | None:
        """The items that were added after the others had been scored."""

    @property
    def switch(self) -> int | None:
        """The place of a feature whose weight is 0 or 1, and nothing between: another reading of all the content."""


@dataclass(frozen=True)
class Lesson:
    """A normal belief about the shift of each weight, in units of its spread. The first is the level's."""

    centre: Floats
    """The features of a usual doubtful pair, so that no other weight moves the level."""
    spread: Floats
    shift: Floats
    covariance: Floats
    switch: int | None = None
    switched: bool = False
    scale: float = np.inf
    """Which of `SCALES` the answers chose."""

    @classmethod
    def before_answers(cls, content: Content) -> Self:
        step = len(content.prior) // SAMPLE + 1
        features, chance = content.features[::step].astype(float), expit(content.prior[::step] / 2)
        centre = np.average(features, axis=0, weights=chance * (1 - chance) + 1e-9)
        spread = FEATURE_SPREAD / features.std(axis=0).clip(0.05) if content.spread is None else content.spread
        size = len(spread) + 1
        return cls(centre, np.append(np.float64(LEVEL_SPREAD), spread), np.zeros(size), np.eye(size), content.switch)

    def taught(self, features: Floats, odds: Floats, targets: Floats, worth: Floats) -> Self:
        """After seeing that pairs with these log odds match as `targets` say. Each counts as `worth` observations."""
        terms, shift, fits = self.terms(features), self.shift, []
        if (basis := _span_of(terms)) is not None:
            terms, shift = terms @ basis, shift @ basis
        readings = [odds] if self.switch is None else [odds, odds + features[:, self.switch]]
        for switched, reading in enumerate(readings[: 1 + bool(np.any(readings[-1] != odds))]):
            for scale in SCALES:
                precision = np.append(1, np.full(len(shift) - 1, scale**-2))
                shift, curvature, loss = _likeliest(terms, reading, targets, worth, precision, shift)
                loss += (np.linalg.slogdet(curvature)[1] - np.log(precision).sum() + np.log2(scale) ** 2) / 2
                fits.append((loss - switched * SWITCH_ODDS, shift, curvature, switched, scale))
        _, shift, curvature, switched, scale = min(fits, key=lambda fit: fit[0])
        covariance = np.linalg.inv(curvature)
        if basis is not None:
            # In every other direction, the belief is what it was before any answer.
            shift, before = basis @ shift, scale**2 * np.eye(len(basis))
            covariance = before + basis @ (covariance - scale**2 * np.eye(len(covariance))) @ basis.T
        return replace(self, shift=shift.round(4), covariance=covariance, switched=bool(switched), scale=scale)

    @property
    def weights(self) -> Floats:
        """What is added to each feature's weight."""
        return (self.shift * self.spread)[1:] + self.switched * (np.arange(len(self.centre)) == self.switch)

    @property
    def level(self) -> float:
        """What is added to every pair's log odds."""
        return float(self.shift[0] * self.spread[0] - (self.shift * self.spread)[1:] @ self.centre)

    def correction(self, features: Floats) -> Floats:
        # Unlike a matrix product, this rounds a row's sum alike wherever the row stands.
        return np.einsum("ij,j->i", features, self.weights.astype(np.float32)) + np.float32(self.level)

    def terms(self, features: Floats) -> Floats:
        return np.column_stack([np.ones(len(features)), features - self.centre]) * self.spread

    def variance(self, features: Floats) -> Floats:
        """How unsure each pair's log odds still are."""
        terms = self.terms(features)
        return ((terms @ self.covariance) * terms).sum(axis=1)

    def held_out(self, features: Floats, odds: Floats, targets: Floats, worth: Floats) -> Floats:
        """For pairs that it was taught with, about what their learnt `odds` would be if it had not seen each."""
        chance, variance = expit(odds), self.variance(features)
        pull = worth * variance * (targets - chance)
        return odds - pull / (1 - worth * variance * chance * (1 - chance)).clip(0.05)


def _span_of(terms: Floats) -> Floats | None:
    """The level, and the directions that these pairs can teach. A fit in all of a wide table's takes their cube."""
    if terms.shape[1] < max(WIDE, 2 * len(terms)):
        return None
    return block_diag(1, np.linalg.qr(terms[:, 1:].T)[0])


def _likeliest(
    terms: Floats, odds: Floats, targets: Floats, worth: Floats, precision: Floats, shift: Floats
) -> tuple[Floats, Floats, float]:
    """Newton's method, with steps halved until they help: the weights, and the curvature and the loss there."""

    def loss_at(weights: Floats) -> float:
        total = odds + terms @ weights
        return float(worth @ (np.logaddexp(0, total) - targets * total) + precision @ weights**2 / 2)

    loss = loss_at(shift)
    for _ in range(_NEWTON_STEPS):
        chance = expit(odds + terms @ shift)
        curvature = (terms.T * (worth * chance * (1 - chance))) @ terms + np.diag(precision)
        slope = (worth * (chance - targets)) @ terms + precision * shift
        step = np.linalg.solve(curvature, slope)
        if slope @ step < 1e-6:
            break
        while (lower := loss_at(shift - step)) > loss:
            step /= 2
        shift, loss = shift - step, lower
    return shift, curvature, loss
