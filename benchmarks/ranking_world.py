"""Simulated queries whose true order is known, and simulated answers to them."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

from aggregation.maths.rankings.consensus import aggregate_rankings
from labeling.maths.arrays import Floats, Ints
from learning.maths.simulation.rankings import RankingCrowd

SHARED_ERROR = 0.445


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
