"""A server's part in a simulation: it hands HITs out in order, keeps to the budget, and pauses bad workers."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from math import ceil

import numpy as np
import polars as pl

from aggregation.maths.screening import MOST_ANSWERS, SCREENING_GROWTH, screen_groupings
from labeling.maths.arrays import Ints
from learning.maths.simulation.crowds import Crowd, answer_frame, worker_name


@dataclass
class _Hit:
    codes: Ints
    slots: int
    workers: set[int] = field(default_factory=set)


class Desk:
    def __init__(self, crowd: Crowd, ids: pl.Series, budget: int | None, seed: int) -> None:
        self.crowd, self.ids, self.budget = crowd, ids, budget
        self.random = np.random.default_rng(seed)
        self.hits: list[_Hit] = []
        self.paused: set[int] = set()
        self.answers = answer_frame([], ids).with_columns(status=pl.lit("counted"))
        self.given = self.screened = self.first = 0

    @property
    def crowd_size(self) -> int:
        return self.crowd.n_workers - len(self.paused)

    @property
    def affordable(self) -> int | None:
        """How many answers the budget allows beyond those already asked for."""
        return None if self.budget is None else max(0, self.budget - self._wanted)

    def add(self, hits: Sequence[Ints], slots: Ints) -> None:
        self.hits += [_Hit(codes, int(count)) for codes, count in zip(hits, slots, strict=True)]

    def withdraw(self) -> None:
        """Ask for no further answer to the HITs so far. The next round asks again if that is worth it."""
        self.first += len(self.hits)
        self.hits = []

    def work(self, share: float) -> bool:
        """Answer until this share of all that is wanted has been given, and say whether anything was."""
        wanted = self._wanted if self.budget is None else min(self._wanted, self.budget)
        count = min(max(ceil(share * wanted) - self.given, 1), wanted - self.given)
        turns: list[tuple[str, str, Ints, Ints]] = []
        for number, hit in enumerate(self.hits, self.first):
            if slots := min(self._open_slots(hit), count - len(turns)):
                fresh = np.setdiff1d(np.arange(self.crowd.n_workers), [*hit.workers, *self.paused])
                for worker in self.random.permutation(fresh)[:slots].tolist():
                    hit.workers.add(worker)
                    turns.append((worker_name(worker), str(number), hit.codes, self.crowd.answer(worker, hit.codes)))
        self.answers = pl.concat([self.answers, answer_frame(turns, self.ids).with_columns(status=pl.lit("counted"))])
        self.given += len(turns)
        return bool(turns)

    def screen(self, hints: pl.DataFrame | None) -> None:
        """A paused worker's answers are excluded, which frees their slots."""
        if self.given <= self.screened + self.screened // SCREENING_GROWTH:
            return
        self.screened, counted = self.given, self.answers.filter(status="counted")
        turn = pl.struct("worker", "hit").rle_id()
        latest = counted.filter(turn + MOST_ANSWERS > turn.max())
        found = screen_groupings(latest, hints=hints, paused=[worker_name(worker) for worker in self.paused])
        names = [verdict.worker for verdict in found.verdicts if verdict.pause]
        self.paused |= {worker for worker in range(self.crowd.n_workers) if worker_name(worker) in names}
        excluded = pl.when(pl.col("worker").is_in(names)).then(pl.lit("excluded")).otherwise("status")
        self.answers = self.answers.with_columns(status=excluded)

    @property
    def _wanted(self) -> int:
        return self.given + sum(map(self._open_slots, self.hits))

    def _open_slots(self, hit: _Hit) -> int:
        return min(hit.slots - len(hit.workers - self.paused), self.crowd.n_workers - len(hit.workers | self.paused))
