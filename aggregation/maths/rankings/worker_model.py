"""The workers of `auto`: value = skill x merit + lean x position shown + offset + noise.

A worker has one such line for each kind of ballot that they gave; we call it a voice. Everything here
works on sums by ballot, so an iteration never touches the rows.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from aggregation.maths.rankings.ballots import DRAGGED, KINDS
from aggregation.maths.rankings.groups import sums
from labeling.maths.arrays import Floats, Ints

MERIT, POSITION, ONE, VALUE = range(4)
"""The variables whose products are summed for each ballot."""

USUAL_SKILL, USUAL_NOISE = 0.6, 0.4
SPREAD = np.array([[0.25, 0.15, 0.01], [0.25, 0.05, 0.25], [0.15, 1.0, 0.01]])
"""How far workers are expected to differ in skill, lean and offset, for each kind of ballot."""

NOISE_ROWS = 10.0
"""A voice's noise starts with this many rows of the crowd's."""

LEAST_NOISE = 0.05
"""Workers who agree exactly may share a mistake, so nobody is taken as infallible."""

STEADINESS = 8.0
"""Degrees of freedom of the Student-t that lets a good worker have a bad ballot."""


@dataclass(frozen=True)
class Voices:
    kind: Ints
    line: Floats  # voices x (skill, lean, offset)
    noise: Floats

    @classmethod
    def usual(cls, kind: Ints) -> Self:
        line = np.where((kind == DRAGGED)[:, None], [USUAL_SKILL / 2, 0.6, 0], [USUAL_SKILL, 0, 0])
        return cls(kind, line, np.full(len(kind), USUAL_NOISE))

    def refit(self, products: Floats, rows: Floats, shared_order: float) -> Self:
        """One ridge regression for each voice, drawn towards the crowd. `products` is voices x 4 x 4."""
        say = rows / (rows + NOISE_ROWS)
        centre = np.zeros_like(self.line)
        centre[:, MERIT] = self._crowd_mean(self.line[:, MERIT], say, USUAL_SKILL)
        centre[:, ONE] = self._crowd_mean(self.line[:, ONE], say, 0)
        ridge = self.noise[:, None] / SPREAD[self.kind] ** 2
        normal = products[:, :VALUE, :VALUE] + ridge[:, :, None] * np.eye(VALUE)
        line = np.linalg.solve(normal, (products[:, :VALUE, VALUE] + ridge * centre)[:, :, None])[:, :, 0]

        crowd_noise = self._crowd_mean(self.noise, say, USUAL_NOISE)
        noise = (squared_error(products, line) + NOISE_ROWS * crowd_noise) / (rows + NOISE_ROWS)
        noise = noise.clip(min=LEAST_NOISE)

        # Where all saw one order, a lean that follows skill cannot be told from that order being a good one.
        shown = self.kind != DRAGGED
        trust = shown * products[:, POSITION, POSITION] * line[:, MERIT] / noise
        common = trust @ line[:, POSITION] / max(trust @ line[:, MERIT], 1e-9)
        line[:, POSITION] -= shared_order * common * line[:, MERIT] * shown
        return type(self)(self.kind, line, noise)

    def _crowd_mean(self, values: Floats, say: Floats, usual: float) -> Floats:
        count = len(KINDS)
        return ((sums(self.kind, say * values, count) + usual) / (sums(self.kind, say, count) + 1))[self.kind]


def squared_error(products: Floats, line: Floats) -> Floats:
    """The summed squares of what the lines leave unexplained."""
    weights = np.column_stack([-line, np.ones(len(line))])
    return np.einsum("bi,bi->b", np.einsum("bij,bj->bi", products, weights), weights).clip(min=0)
