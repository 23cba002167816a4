"""Run a whole project with simulated workers, and record quality against cost."""

from dataclasses import dataclass
from itertools import count

import numpy as np
import polars as pl

from aggregation.maths.entities.clustering import Entities
from aggregation.maths.entities.constraints import Constraints
from aggregation.maths.metrics import b_cubed, pairwise
from aggregation.maths.pairs.votes import Votes
from labeling.errors import InputError
from labeling.maths.arrays import Ints, Progress, no_progress
from labeling.maths.design import random_hits
from labeling.maths.items import Items
from learning.maths.planning import plan_round
from learning.maths.resolution import resolve_votes
from learning.maths.scorer import Evidence
from learning.maths.simulation.crowds import BudgetCrowd, Crowd, answer_hits

DESIGNS = ("adaptive", "random")
RANDOM_POINTS = (0, 0.04, 0.08, 0.16, 0.24, 0.4, 0.6, 1)
"""The shares of the random design's answers at which its quality is measured."""


@dataclass(frozen=True)
class Simulation:
    answers: pl.DataFrame
    """`worker,hit,item,group`, in the order given."""
    entities: Entities
    curve: pl.DataFrame
    """`answers,cost,f1,b_cubed,estimated_quality`, from no answers on. Cost is items shown for each item."""
    notes: tuple[str, ...]


def simulate(
    items: Items,
    truth: Ints,
    *,
    evidence: Evidence,
    design: str = "adaptive",
    crowd: Crowd | None = None,
    hit_size: int = 10,
    hits_per_item: int = 5,
    workers_per_hit: int = 5,
    budget: int | None = None,
    target_quality: float | None = None,
    constraints: Constraints | None = None,
    method: str = "auto",
    seed: int = 0,
    progress: Progress = no_progress,
) -> Simulation:
    """`truth` holds each item's entity as an integer; only the crowd and the scores see it."""
    if design not in DESIGNS:
        raise InputError(f"There is no design {design!r}. Choose from {', '.join(DESIGNS)}.")
    # Entities of different blocks differ, even where the truth numbers them afresh in each.
    truth = np.unique(np.column_stack([items.block_codes, truth]), axis=0, return_inverse=True)[1]
    crowd = crowd or BudgetCrowd(items, truth, seed=seed)
    answers = answer_hits(crowd, [], items.ids, workers_per_hit=1)
    points, notes = [], ("The workers are simulated.",)

    def measure(answers: pl.DataFrame, labels: Ints, estimate: float) -> int:
        given = answers.select("worker", "hit").n_unique() if answers.height else 0
        cost = answers.height / max(len(items), 1)
        points.append((given, cost, pairwise(truth, labels).f1, b_cubed(truth, labels).f1, estimate))
        return given

    if design == "adaptive":
        given = made = 0
        for number in count():
            planned = plan_round(
                items,
                Votes.from_frame(answers, items.ids),
                evidence=evidence,
                hit_size=hit_size,
                workers_per_hit=workers_per_hit,
                crowd_size=crowd.n_workers,
                budget=None if budget is None else budget - made,
                target_quality=target_quality,
                constraints=constraints,
                seed=seed,
            )
            given = measure(answers, planned.labels, planned.estimated_quality)
            progress(number / (number + 8), f"Round {number + 1}, after {given:,} answers")
            if planned.done:
                notes += planned.notes
                break
            new = answer_hits(crowd, planned.hits, items.ids, workers_per_hit=1, seed=seed * 1000 + number)
            answers = pl.concat([answers, new.with_columns((pl.col("hit").cast(pl.Int64) + made).cast(pl.String))])
            made += len(planned.hits)
    else:
        hits = [b[hit] for b in items.by_block() for hit in random_hits(len(b), hit_size, hits_per_item, seed)]
        answers = answer_hits(crowd, hits, items.ids, workers_per_hit=workers_per_hit, seed=seed)
        # Every HIT gets its first answer before any gets its second, so that a part is a fair sample.
        turn = pl.col("worker").rle_id().over("hit")
        place = pl.col("hit").cast(pl.Int64).hash(seed)
        answers = answers.sort(turn, place, maintain_order=True)
        number = answers.select(pl.struct("worker", "hit").rle_id()).to_series()
        total = number.n_unique() if budget is None else min(budget, number.n_unique())
        for share in RANDOM_POINTS:
            part = answers.filter(number < round(share * total))
            found = resolve_votes(
                items, Votes.from_frame(part, items.ids), method=method, constraints=constraints, evidence=evidence
            )
            measure(part, found.entities.labels, found.estimated_quality)
            progress(share, f"{round(share * total):,} answers")
        answers = part
    votes = Votes.from_frame(answers, items.ids)
    entities = resolve_votes(items, votes, method=method, constraints=constraints, evidence=evidence).entities
    curve = pl.DataFrame(points, schema=["answers", "cost", "f1", "b_cubed", "estimated_quality"], orient="row")
    return Simulation(answers, entities, curve, notes)
