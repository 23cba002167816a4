"""A simulated crowd for ranking tasks.

An attentive worker perceives each candidate's merit, plus an error that all workers share, plus their own
noise and a slight pull towards the top of the list. A quarter of the workers are bad: they answer at
random, click from top to bottom, or read the scale backwards.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

from aggregation.maths.rankings.consensus import aggregate_rankings
from labeling.maths.arrays import Floats, Ints

BAD_WORKERS = {"random": 0.12, "top-to-bottom": 0.09, "reversed": 0.04}
SHARED_ERROR = 0.445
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


@dataclass(frozen=True)
class RankingWorld:
    """Queries of equal size: the true merits, and the appeal that the candidates have to any worker."""

    merit: Floats
    appeal: Floats

    @classmethod
    def random(cls, queries: int, candidates: int, seed: int = 0) -> Self:
        rng = np.random.default_rng([seed, 1])
        merit = rng.normal(size=(queries, candidates))
        return cls(merit, merit + rng.normal(0, SHARED_ERROR, merit.shape))

    @property
    def gold(self) -> pl.DataFrame:
        """`query, candidate, rank`."""
        query, candidate = np.divmod(np.arange(self.merit.size), self.merit.shape[1])
        rank = 1.0 + np.argsort(np.argsort(-self.merit, axis=1), axis=1)
        return pl.DataFrame({"query": _named("q", query), "candidate": _named("c", candidate), "rank": rank.ravel()})

    def ask(
        self,
        crowd: RankingCrowd,
        workers: Ints,
        queries: Ints,
        shown: Ints,
        step: str,
        rng: np.random.Generator,
    ) -> pl.DataFrame:
        """The answers of each worker to the query beside them, whose candidates are `shown` in that order."""
        appeal = self.appeal[queries[:, None], shown]
        ranks, ratings = crowd.answer(workers, appeal, rng, from_crowd_order=step == "order")
        size = shown.shape[1]
        blank = pl.lit(None, pl.Float64)
        return pl.DataFrame(
            {
                "worker": _named("w", workers.repeat(size)),
                "query": _named("q", queries.repeat(size)),
                "candidate": _named("c", shown),
                "shown": np.tile(np.arange(1, size + 1), len(shown)),
            }
        ).with_columns(
            rank=blank if step == "rate" else pl.Series(ranks.ravel(), dtype=pl.Float64),
            rating=pl.Series(ratings.ravel(), dtype=pl.Float64) if "rate" in step else blank,
            step=pl.lit(step),
        )

    def shuffles(self, count: int, rng: np.random.Generator) -> Ints:
        return np.argsort(rng.random((count, self.merit.shape[1])), axis=1)


def simulate_rankings(
    world: RankingWorld,
    crowd: RankingCrowd,
    workers_per_query: int,
    *,
    step: str = "rank",
    shuffle: bool = True,
    seed: int = 0,
) -> pl.DataFrame:
    """Answers to every query. `step` is `rank`, `rate`, `rate+order`, or `order` for the paper's two HITs."""
    rng = np.random.default_rng([seed, 2])
    count, size = world.merit.shape
    queries = np.arange(count).repeat(workers_per_query)

    def draw_workers() -> Ints:
        return np.argsort(rng.random((count, len(crowd))), axis=1)[:, :workers_per_query].ravel()

    first_step = "rate" if step == "order" else step
    workers = draw_workers()
    shown = world.shuffles(len(queries), rng) if shuffle else world.shuffles(count, rng)[queries]
    answers = world.ask(crowd, workers, queries, shown, first_step, rng)
    if step != "order":
        return answers
    order = aggregate_rankings(answers).rankings["candidate"].str.slice(1).cast(pl.Int64)
    shown = order.to_numpy().reshape(count, size)[queries]
    return pl.concat([answers, world.ask(crowd, draw_workers(), queries, shown, step, rng)])


def _named(letter: str, numbers: Ints) -> pl.Series:
    """Names that sort as their numbers do."""
    return pl.Series([f"{letter}{number:06}" for number in range(numbers.max(initial=0) + 1)]).gather(numbers.ravel())
