"""Simulated workers like those of the clustering paper, and answers to HITs that were all planned beforehand."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from labeling.maths.arrays import Ints
from learning.maths.simulation.crowds import (
    HONEST,
    LUMPER,
    SPAMMER,
    Crowd,
    answer_frame,
    random_groups,
    worker_kinds,
    worker_name,
)


class PageCrowd:
    """Fifteen workers who misplace pages, each at a rate of their own, and are misled by the same pages.

    In the hard crowd two of them group at random, two lump everything and two split everything.
    `truth` holds each item's entity as an integer, and `blocks` its block, if there are several.
    """

    def __init__(
        self,
        truth: Ints,
        *,
        blocks: Ints | None = None,
        hard: bool = False,
        n_workers: int = 15,
        seed: int = 0,
    ) -> None:
        self.random = np.random.default_rng(seed)
        self.n_workers = n_workers
        self.kinds = worker_kinds(n_workers, each_bad=n_workers * 2 // 15 if hard else 0)
        self.error_rates = self.random.beta(2, 4.5, n_workers)
        self.truth = np.unique(truth, return_inverse=True)[1]
        self.misleads = self.random.random(len(truth)) < 0.15
        self.decoy = self.truth.copy()
        blocks = np.zeros(len(truth), dtype=int) if blocks is None else blocks
        order = np.argsort(blocks, kind="stable")
        for block in np.split(order, np.flatnonzero(np.diff(blocks[order])) + 1):
            entities = np.unique(self.truth[block])
            for item in block[self.misleads[block]]:
                self.decoy[item] = self._another(entities, self.truth[item], len(truth) + int(item))

    def answer(self, worker: int, codes: Ints) -> Ints:
        kind, size = self.kinds[worker], len(codes)
        if kind == SPAMMER:
            return random_groups(self.random, size)
        if kind != HONEST:
            return np.zeros(size, dtype=int) if kind == LUMPER else np.arange(size)
        misled = self.misleads[codes] & (self.random.random(size) < 0.7)
        groups = np.where(misled, self.decoy[codes], self.truth[codes])
        present = np.unique(groups)
        for place in np.flatnonzero(~misled & (self.random.random(size) < self.error_rates[worker])):
            alone = -1 - int(place)
            groups[place] = alone if self.random.random() < 0.5 else self._another(present, groups[place], alone)
        return np.unique(groups, return_inverse=True)[1]

    def _another(self, groups: Ints, right: int, alone: int) -> int:
        """One of the sorted groups other than the right one, or `alone` if there is none."""
        if len(groups) < 2:
            return alone
        return int(groups[(np.searchsorted(groups, right) + self.random.integers(1, len(groups))) % len(groups)])


def answer_hits(
    crowd: Crowd,
    hits: Sequence[Ints],
    ids: pl.Series,
    *,
    workers_per_hit: int,
    seed: int = 0,
    prefix: str = "",
) -> pl.DataFrame:
    """Groupings (worker, hit, item, group) from R different workers a HIT, named after `prefix`."""
    random = np.random.default_rng(seed)
    turns = [
        (prefix + worker_name(worker), f"{prefix}{number}", codes, crowd.answer(worker, codes))
        for number, codes in enumerate(hits)
        for worker in random.permutation(crowd.n_workers)[:workers_per_hit].tolist()
    ]
    return answer_frame(turns, ids)
