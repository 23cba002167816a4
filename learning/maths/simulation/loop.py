"""Run a whole project with simulated workers, and record quality against cost."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import count
from typing import NamedTuple

import numpy as np
import polars as pl

from aggregation.maths.entities.clustering import Entities
from aggregation.maths.entities.constraints import Constraints
from aggregation.maths.metrics import b_cubed, pairwise
from aggregation.maths.pairs.methods import pair_method
from aggregation.maths.pairs.votes import Votes
from labeling.errors import InputError
from labeling.maths.arrays import Ints, Progress, no_progress
from labeling.maths.items import Items
from learning.maths.planning import Round, plan_round
from learning.maths.planning.evenly import random_hits
from learning.maths.resolution import resolve_votes
from learning.maths.scorer import Evidence
from learning.maths.simulation.crowds import BudgetCrowd, Crowd, answer_hits

DESIGNS = ("adaptive", "random")


@dataclass(frozen=True)
class Simulation:
    answers: pl.DataFrame
    """`worker,hit,item,group`, in the order given."""
    entities: Entities
    curve: pl.DataFrame
    """`answers,cost,f1,b_cubed,estimated_quality`, from no answers on. Cost is items shown for each item."""
    notes: tuple[str, ...]


class _Stage(NamedTuple):
    answers: pl.DataFrame
    planned: Round | None
    share_done: float


def scores(truth: Ints, labels: Ints) -> tuple[float, float]:
    """Pairwise and B-cubed F1."""
    return pairwise(truth, labels).f1, b_cubed(truth, labels).f1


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
    points: int = 7,
    seed: int = 0,
    progress: Progress = no_progress,
) -> Simulation:
    """`truth` holds each item's entity as an integer; only the crowd and the scores see it.

    The curve has a point for each adaptive round, or `points` after the first for the random design.
    """
    if design not in DESIGNS:
        raise InputError(f"There is no design {design!r}. Choose from {', '.join(DESIGNS)}.")
    pair_method(method)
    # Entities of different blocks differ, even where the truth numbers them afresh in each.
    truth = np.unique(np.column_stack([items.block_codes, truth]), axis=0, return_inverse=True)[1]
    crowd = crowd or BudgetCrowd(items, truth, seed=seed)
    resolve = partial(resolve_votes, items, method=method, constraints=constraints, evidence=evidence, seed=seed)
    if design == "adaptive":
        plan = partial(
            plan_round,
            items,
            evidence=evidence,
            hit_size=hit_size,
            workers_per_hit=workers_per_hit,
            crowd_size=crowd.n_workers,
            target_quality=target_quality,
            constraints=constraints,
            seed=seed,
        )
        stages = _adaptive_stages(items, crowd, plan, budget, seed)
    else:
        hits = [
            block[hit] for block in items.by_block() for hit in random_hits(len(block), hit_size, hits_per_item, seed)
        ]
        stages = _random_stages(items, crowd, hits, workers_per_hit, budget, points, seed)

    rows = []
    for answers, planned, share_done in stages:
        found = planned if planned and method == "auto" else resolve(Votes.from_frame(answers, items.ids))
        labels = found.labels if isinstance(found, Round) else found.entities.labels
        given = answers.unique(["worker", "hit"]).height
        rows.append((given, answers.height / max(len(items), 1), *scores(truth, labels), found.estimated_quality))
        progress(share_done, f"{given:,} simulated answers")
    curve = pl.DataFrame(rows, schema=["answers", "cost", "f1", "b_cubed", "estimated_quality"], orient="row")
    found = resolve(Votes.from_frame(answers, items.ids)) if isinstance(found, Round) else found
    return Simulation(
        answers, found.entities, curve, ("The workers are simulated.", *(planned.notes if planned else ()))
    )


def _adaptive_stages(
    items: Items, crowd: Crowd, plan: Callable[..., Round], budget: int | None, seed: int
) -> Iterator[_Stage]:
    answers, made = answer_hits(crowd, [], items.ids, workers_per_hit=1), 0
    for number in count():
        planned = plan(Votes.from_frame(answers, items.ids), budget=None if budget is None else budget - made)
        yield _Stage(answers, planned, 1 if planned.done else number / (number + 8))
        if planned.done:
            return
        new = answer_hits(crowd, planned.hits, items.ids, workers_per_hit=1, seed=seed * 1000 + number)
        answers = pl.concat([answers, new.with_columns((pl.col("hit").cast(pl.Int64) + made).cast(pl.String))])
        made += len(planned.hits)


def _random_stages(
    items: Items, crowd: Crowd, hits: list[Ints], workers_per_hit: int, budget: int | None, points: int, seed: int
) -> Iterator[_Stage]:
    """Every HIT gets its first answer before any gets its second, so that each stage is a fair sample."""
    hits = [hits[place] for place in np.random.default_rng(seed).permutation(len(hits))[:budget]]
    turns = workers_per_hit if budget is None else min(workers_per_hit, budget // max(len(hits), 1) + 1)
    answers = answer_hits(crowd, hits, items.ids, workers_per_hit=turns, seed=seed)
    answers = answers.sort(pl.col("worker").rle_id().over("hit"), maintain_order=True)
    number = answers.select(pl.struct("worker", "hit").rle_id()).to_series()
    total = number.n_unique() if budget is None else min(budget, number.n_unique())
    # Quality changes fastest at first, so the points are closer there.
    for share in np.linspace(0, 1, points + 1) ** 2:
        yield _Stage(answers.filter(number < round(share * total)), None, share)
