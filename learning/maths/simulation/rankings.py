"""A simulated crowd for ranking tasks.

An attentive worker perceives each candidate's merit, plus an error that all workers share, plus their own
noise and a slight pull towards the top of the list. A quarter of the workers are bad: they answer at
random, click from top to bottom, or read the scale backwards.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from labeling.maths.arrays import Floats, Ints

BAD_WORKERS = {"random": 0.12, "top-to-bottom": 0.09, "reversed": 0.04}
RATING_STEPS = np.array([-1.3, -0.45, 0.45, 1.3])


@dataclass(frozen=True)
class RankingCrowd:
    """Each worker's habit (`attentive` or one of `BAD_WORKERS`), noise, pull to the top and generosity."""

    habit: np.ndarray
    noise: Floats
    lean: Floats
    generosity: Floats

    @classmethod
    def mixed(cls, size: int, seed: int = 0, bad: Mapping[str, float] = BAD_WORKERS) -> Self:
        rng = np.random.default_rng(seed)
        bounds = np.cumsum([0, *bad.values()]) * size
        habit = np.array([*bad, "attentive"])[np.searchsorted(bounds[1:], np.arange(size) + 0.5)]
        return cls(
            rng.permutation(habit),
            rng.lognormal(np.log(0.8), 0.45, size),
            rng.exponential(0.15, size),
            rng.normal(0, 0.35, size),
        )

    def __len__(self) -> int:
        return len(self.habit)

    def answer(
        self, workers: Ints, appeal: Floats, rng: np.random.Generator, *, from_crowd_order: bool = False
    ) -> tuple[Ints, Ints]:
        """Ranks and ratings, a row for each worker, of candidates whose `appeal` is in the order shown.

        Someone who starts from the crowd's order moves a candidate only for a clear reason.
        """
        habit = self.habit[workers, None]
        top = np.broadcast_to(np.linspace(1.5, -1.5, appeal.shape[1]), appeal.shape)
        luck = rng.normal(size=appeal.shape)
        seen = np.where(habit == "reversed", -appeal, appeal) + self.noise[workers, None] * luck
        seen += (self.lean[workers, None] + from_crowd_order) * top
        seen = np.where(habit == "random", luck + 4 * from_crowd_order * top, seen)
        seen = np.where(habit == "top-to-bottom", top, seen)
        ratings = 1 + np.searchsorted(RATING_STEPS, seen + self.generosity[workers, None])
        return 1 + np.argsort(np.argsort(-seen, axis=1), axis=1), np.where(habit == "top-to-bottom", 5, ratings)
