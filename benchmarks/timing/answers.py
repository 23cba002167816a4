"""Simulated workers' answers, written straight to the database so that a million are quick to make."""

import json
from collections.abc import Callable, Iterable, Iterator
from datetime import timedelta
from typing import Any

import numpy as np
import polars as pl
from django.db import connection
from django.db.models import F, Model
from django.utils import timezone

from labeling.hits import supply
from labeling.maths.items import Items
from labeling.models import Assignment, Project, Worker
from labeling.runtime.bulk import batches, insert_rows
from learning.maths.simulation.crowds import BudgetCrowd
from learning.maths.simulation.rankings import RankingCrowd

CROWD_SIZE = 20
Respond = Callable[[int, list[int]], dict[str, list[int]]]
"""From a worker's number and the rows that they are shown, to the answer as it is stored."""


def crowd_for(table: pl.DataFrame) -> Respond:
    """Workers who know the generated table's truth, more or less."""
    if "rank" in table.columns:
        rankers, rng = RankingCrowd.mixed(CROWD_SIZE), np.random.default_rng(0)
        appeal = (5.5 - table["rank"].to_numpy()) / 2.5

        def rank(worker: int, rows: list[int]) -> dict[str, list[int]]:
            ranks, ratings = rankers.answer(np.array([worker]), appeal[None, rows], rng)
            return {"ranks": ranks[0].tolist(), "ratings": ratings[0].tolist()}

        return rank
    in_order = table.with_columns(id=pl.int_range(pl.len()).cast(pl.String).str.zfill(9))
    items = Items.from_frame(in_order, table.drop("id", "entity", "block", strict=False).columns)
    groupers = BudgetCrowd(items, table["entity"].rank("dense").to_numpy().astype(int), n_workers=CROWD_SIZE)

    def group(worker: int, rows: list[int]) -> dict[str, list[int]]:
        labels = groupers.answer(worker, np.array(rows))
        return {"groups": (np.unique(labels, return_inverse=True)[1] + 1).tolist()}

    return group


def answer_open_hits(project: Project, respond: Respond, crowd_size: int = CROWD_SIZE) -> None:
    """A new crowd fills every free slot."""
    count, first, now = supply.free_slots(project), project.workers.count(), timezone.now()
    workers = Worker.objects.bulk_create(
        Worker(project=project, name=f"w{first + n}", token_digest=f"{project.key} {first + n}", simulated=True)
        for n in range(crowd_size)
    )
    wanted = list(supply.open_hits(project).order_by("pk").values_list("pk", "items", F("slots") - F("taken")))

    def rows() -> Iterator[tuple[object, ...]]:
        given = 0
        for hit, items, free in wanted:
            when = connection.ops.adapt_datetimefield_value(now - timedelta(seconds=count - given))
            shown = json.dumps(items)
            for worker in (turn % crowd_size for turn in range(given, given + free)):
                answer = json.dumps(respond(worker, items))
                yield project.pk, hit, workers[worker].pk, "counted", shown, answer, True, when, when, when
            given += free

    insert(
        Assignment, "project_id hit_id worker_id status shown answer credited leased_at expires_at answered_at", rows()
    )
    supply.open_hits(project).update(taken=F("slots"))
    for n, worker in enumerate(workers):
        worker.answers = worker.counted = len(range(n, count, crowd_size))
    Worker.objects.bulk_update(workers, ["answers", "counted"], batch_size=200)


def insert(model: type[Model], columns: str, rows: Iterable[tuple[Any, ...]]) -> None:
    for batch in batches(rows, 50_000):
        insert_rows(model, columns.split(), batch)
