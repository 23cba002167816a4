"""Run a whole project with simulated workers, as a server would, and record quality against cost."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from aggregation.maths.entities.clustering import Entities
from aggregation.maths.metrics import b_cubed, pairwise
from aggregation.maths.pairs.votes import Votes
from labeling.maths.arrays import Ints, Progress, no_progress
from learning.engine.settings import check_range
from learning.engine.workflow import Workflow
from learning.maths.planning.pace import room_for
from learning.maths.planning.rounds import Backlog
from learning.maths.simulation.crowds import BudgetCrowd, Crowd
from learning.maths.simulation.desk import Desk

CURVE = {"answers": pl.Int64} | dict.fromkeys(("cost", "f1", "b_cubed", "estimated_quality"), pl.Float64)


@dataclass(frozen=True)
class Simulation:
    answers: pl.DataFrame
    """`worker,hit,item,group,status`, in the order given."""
    entities: Entities
    curve: pl.DataFrame
    """`answers,cost,f1,b_cubed,estimated_quality`, from no answers on. Cost is items shown for each item.

    The estimate is blank until answers have checked the result.
    """
    notes: tuple[str, ...]


def scores(truth: Ints, labels: Ints) -> tuple[float, float]:
    """Pairwise and B-cubed F1."""
    return pairwise(truth, labels).f1, b_cubed(truth, labels).f1


def simulate(
    flow: Workflow,
    truth: Ints,
    *,
    crowd: Crowd | None = None,
    budget: int | None = None,
    screening: bool = True,
    points: int = 7,
    progress: Progress = no_progress,
) -> Simulation:
    """`truth` holds each item's entity as an integer; only the crowd and the scores see it.

    The curve has a point for each adaptive round, or about `points` after the first for the random design.
    """
    check_range("The budget", budget, 0, 10**9)
    items, seed = flow.items, flow.settings.seed
    # Entities of different blocks differ, even where the truth numbers them afresh in each.
    truth = np.unique(np.column_stack([items.block_codes, truth]), axis=0, return_inverse=True)[1]
    desk = Desk(crowd or BudgetCrowd(items, truth, seed=seed), items.ids, budget, seed)
    hints = flow.hints(items.ids) if flow.settings.design == "adaptive" else None
    rows, planned, turn = [], None, 0
    while True:
        flow = flow.given(Votes.from_frame(desk.answers.filter(status="counted"), items.ids))
        cost = desk.answers.height / max(len(items), 1)
        rows.append((desk.given, cost, *scores(truth, flow.entities.labels), flow.estimate.quality))
        if planned is None or not planned.done:
            desk.withdraw()
            room = room_for(desk.given, desk.crowd_size)
            planned = flow.next_round(Backlog(budget=desk.affordable, crowd_size=desk.crowd_size, room=room))
            desk.add(planned.hits, planned.slots)
        turn += 1
        # With all its HITs made, quality changes fastest at first, so the points are closer there.
        share = min(turn / points, 1) ** 2 if planned.done else 1
        progress(share if planned.done else turn / (turn + 8), f"{desk.given:,} simulated answers")
        if not desk.work(share):
            break
        if screening:
            desk.screen(hints)
    curve = pl.DataFrame(rows, schema=CURVE, orient="row")
    return Simulation(
        desk.answers, flow.entities, curve, ("The workers are simulated.", *planned.notes, flow.estimate.words())
    )
