"""A round of the adaptive design. It keeps no state: all that it needs is the answers so far and the HITs still out."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil

import numpy as np

from aggregation.maths.pairs.votes import Votes
from labeling.maths.arrays import Bools, Ints
from labeling.maths.items import Items
from learning.maths.estimate import Estimate
from learning.maths.planning.choosing import Chooser
from learning.maths.resolution import Resolution

TRIAL_HITS = 20
"""Until this many answers are in (fewer in a small project), the model is on trial: its estimates stop nothing."""


@dataclass(frozen=True)
class Backlog:
    """What has been asked already, and who is there to ask."""

    pending: Sequence[Ints] = ()
    """HITs that still await an answer."""
    set_aside: Sequence[Ints] = ()
    """HITs that will never get one. Neither kind is asked again."""
    planned: Bools | None = None
    """The items that earlier rounds took into account."""
    settled: Bools | None = None
    """The items that the design had finished with before the others came. No question is about two of them."""
    budget: int | None = None
    """How many answers the new HITs may take."""
    crowd_size: int | None = None
    """How many people can answer. By default, as many as have."""
    room: int = 20
    """The most HITs that the round may hold."""
    cost: float = 1.0
    """What an answer costs, where a person's is 1."""


@dataclass(frozen=True)
class Round:
    hits: list[Ints]
    """The new HITs as item codes, the most useful first. Each lies within one block."""
    slots: Ints
    """How many answers each new HIT needs."""
    done: bool
    """Whether the design will ask for nothing after this."""
    estimate: Estimate | None = None
    """What the round went by."""
    notes: tuple[str, ...] = ()


def plan_round(
    items: Items,
    votes: Votes,
    resolution: Resolution,
    estimate: Estimate,
    backlog: Backlog,
    *,
    hit_size: int,
    workers_per_hit: int,
    target_quality: float | None,
) -> Round:
    """The next HITs. No pair is put to more than `workers_per_hit` workers on purpose."""
    pending, set_aside, budget = backlog.pending, backlog.set_aside, backlog.budget
    trial = min(TRIAL_HITS, ceil(len(items) / hit_size)) - int(votes.answers_per_worker.sum()) - len(set_aside)

    def result(hits: list[Ints], *notes: str) -> Round:
        return Round(hits, np.ones(len(hits), int), not hits and not len(pending), estimate, notes)

    if budget is not None and budget <= 0:
        return result([], "The budget is spent.")
    if estimate.reaches(target_quality) and trial <= 0:
        return result([], "The estimated quality has reached the target.")

    room = backlog.room if budget is None else min(backlog.room, budget)
    crowd_size = max(1, backlog.crowd_size or int(np.count_nonzero(votes.answers_per_worker)))
    chooser = Chooser(
        items, votes, resolution, [*pending, *set_aside], hit_size, workers_per_hit, crowd_size, backlog.settled
    )
    hits = chooser.hits(room, trial=min(room, trial - len(pending)), cost=backlog.cost * (target_quality is None))
    return result(hits) if hits else result([], "No question is left that is worth an answer.")
