"""`auto`: each candidate has a hidden merit, of which every ballot is a skewed and noisy reading.

Expectation-maximisation alternates between the merits' Gaussian posterior and the workers' lines
(`worker_model`). Nothing but the answers enters: a matcher's scores would bias the judging of matchers.
"""

import numpy as np
from scipy.sparse import csr_array

from aggregation.maths.rankings import worker_model
from aggregation.maths.rankings.ballots import DRAGGED, KINDS, RANKED, RATED, Ballots
from aggregation.maths.rankings.credit import ballot_credit
from aggregation.maths.rankings.estimate import Estimate
from aggregation.maths.rankings.groups import renumber, sums
from aggregation.maths.rankings.worker_model import MERIT, ONE, POSITION, VALUE, Voices, squared_error
from labeling.maths.arrays import Bools, Floats

TOLERANCE = 1e-3
"""On the root mean square change of the merits, whose own spread is about 1."""

MOST_ITERATIONS = 100

TRUSTED_GAIN = 1000.0
"""The requester's order is the one that is wanted, so it outweighs any crowd."""


def auto(ballots: Ballots) -> Estimate:
    fit = _Fit(ballots)
    iterations, change = 0, np.inf
    while change > TOLERANCE and iterations < MOST_ITERATIONS:
        previous = fit.merit
        if iterations:
            fit.update_workers()
        fit.update_merits()
        iterations, change = iterations + 1, np.sqrt(np.mean((fit.merit - previous) ** 2))
    pull, weight = fit.contributions()
    converged = bool(change <= TOLERANCE)
    return Estimate(ballots, fit.merit, fit.variance, pull, weight, iterations, TOLERANCE, converged)


class _Fit:
    """The state of the iteration. Ranks say nothing of a list's level, so they see merits less its mean."""

    def __init__(self, ballots: Ballots) -> None:
        self.ballots = ballots
        # The crowd's order is left out of a drag only where the answers that made it are here too.
        orphan = ~np.isin(ballots.query, ballots.query[ballots.kind != DRAGGED])
        kind = np.where(orphan, RANKED, ballots.kind)
        self.position = ballots.position * ~orphan[ballots.ballot]
        self.relative = (kind != RATED) / ballots.size
        self.rows = ballots.size - (kind != RATED)
        self.credit = ballot_credit(ballots)
        self.care = np.ones(len(ballots))

        voices, self.voice = renumber(ballots.worker * len(KINDS) + kind)
        self.voices = Voices.usual(voices % len(KINDS))
        self.merit, self.variance = np.zeros(ballots.n_items), np.ones(ballots.n_items)
        self.members = ballots.matrix(np.ones(len(ballots.item)))
        self.values, self.positions = ballots.matrix(ballots.value), ballots.matrix(self.position)
        self.shared_order = self._shared_order(kind != DRAGGED)

        self.products = np.zeros((len(ballots), 4, 4))
        self._set(ONE, ONE, ballots.size.astype(float))
        self._set(ONE, VALUE, sums(ballots.ballot, ballots.value))
        self._set(VALUE, VALUE, sums(ballots.ballot, ballots.value**2))
        self._set(POSITION, VALUE, sums(ballots.ballot, self.position * ballots.value))
        self._set(POSITION, POSITION, sums(ballots.ballot, self.position**2))

    def update_merits(self) -> None:
        """A Jacobi step towards the posterior mean, then the exact step for each query's level."""
        gain, precision, lean, offset = self._ballot_terms()
        diagonal = 1 + self.members.T @ precision
        evidence = self.values.T @ gain - self.positions.T @ (gain * lean) + self.members.T @ (gain * offset)
        merit = evidence / diagonal
        query = self.ballots.item_query
        # Only the prior and ratings bear on a level.
        absolute = 1 + self.members.T @ (precision * (self.relative == 0))
        unexplained = evidence - (diagonal - absolute) * self.merit - absolute * merit
        level = sums(query, unexplained) / sums(query, absolute)
        self.merit, self.variance = merit + level[query], 1 / diagonal

    def update_workers(self) -> None:
        # Merits have no scale of their own; pinning it here saves most of the iterations.
        scale = np.sqrt(np.mean(self.merit**2 + self.variance))
        merit, variance = self.merit / scale, self.variance / scale**2
        total = self.members @ merit
        squares = self.members @ merit**2 + (1 - self.relative) * (self.members @ variance)
        self._set(MERIT, MERIT, squares - self.relative * total**2)
        self._set(MERIT, ONE, np.where(self.relative > 0, 0, total))
        self._set(MERIT, POSITION, self.positions @ merit)
        self._set(MERIT, VALUE, self.values @ merit)

        count = len(self.voice)
        by_voice = csr_array((self.credit * self.care, self.voice, np.arange(count + 1))).T
        products = (by_voice @ self.products.reshape(count, -1)).reshape(-1, 4, 4)
        rows = sums(self.voice, self.credit * self.rows)
        self.voices = self.voices.refit(products, rows, self.shared_order)
        misfit = squared_error(self.products, self.voices.line[self.voice]) / self.voices.noise[self.voice]
        self.care = (worker_model.STEADINESS + self.rows) / (worker_model.STEADINESS + misfit)

    def contributions(self) -> tuple[Floats, Floats]:
        gain, precision, lean, offset = (term[self.ballots.ballot] for term in self._ballot_terms())
        return gain * (self.ballots.value - lean * self.position + offset), precision

    def _ballot_terms(self) -> tuple[Floats, Floats, Floats, Floats]:
        """By ballot: the weight of a value, its precision, the lean, and what to add to make it absolute."""
        skill, lean, offset = self.voices.line[self.voice].T
        gain = self.credit * self.care * skill / self.voices.noise[self.voice]
        trusted = self.ballots.trusted[self.ballots.worker]
        gain = np.where(trusted, TRUSTED_GAIN, gain)
        skill, lean, offset = np.where(trusted, 1, skill), lean * ~trusted, offset * ~trusted
        return gain, gain * skill, lean, skill * self.relative * (self.members @ self.merit) - offset

    def _set(self, one: int, other: int, values: Floats) -> None:
        self.products[:, one, other] = self.products[:, other, one] = values

    def _shared_order(self, counted: Bools) -> float:
        """From 0 where each worker saw their own shuffle, to 1 where all saw one order."""
        item, position = self.ballots.item, self.position * counted[self.ballots.ballot]
        squares = sums(item, position**2)
        most = squares @ (sums(item, counted[self.ballots.ballot] * (self.ballots.shown > 0) * 1.0) - 1)
        return float(np.clip((sums(item, position) ** 2 - squares).sum() / most, 0, 1)) if most > 0 else 1.0
