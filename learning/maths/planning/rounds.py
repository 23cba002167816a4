"""A round of the adaptive design. It keeps no state: all that it needs is the answers so far and the HITs still out."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from math import ceil

import numpy as np

from aggregation.maths.entities.doubts import Doubts
from aggregation.maths.pairs.votes import Votes
from labeling.maths.arrays import Bools, Floats, Ints
from labeling.maths.items import Items
from learning.maths.estimate import Estimate
from learning.maths.planning.packing import Packer
from learning.maths.planning.questions import WORTH_ASKING, Questions, covered, worth
from learning.maths.planning.spot_checks import spot_checks, strangers
from learning.maths.resolution import Resolution

QUESTIONS_PER_PLACE = 5
"""How many of the best questions are considered for each place in a round's HITs."""
CHECKED_SHARE = 0.05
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
    budget: int | None = None
    """How many answers the new HITs may take."""
    crowd_size: int | None = None
    """How many people can answer. By default, as many as have."""
    room: int = 20
    """The most HITs that the round may hold."""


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
    constraints, labels, doubts = resolution.partition.constraints, resolution.entities.labels, resolution.all_doubts
    trial = min(TRIAL_HITS, ceil(len(items) / hit_size)) - int(votes.answers_per_worker.sum()) - len(set_aside)

    def result(hits: list[Ints], *notes: str) -> Round:
        return Round(hits, np.ones(len(hits), int), not hits and not len(pending), estimate, notes)

    if budget is not None and budget <= 0:
        return result([], "The budget is spent.")
    if estimate.reaches(target_quality) and trial <= 0:
        return result([], "The estimated quality has reached the target.")

    room = backlog.room if budget is None else min(backlog.room, budget)
    trial = max(0, min(room, trial - len(pending)))
    crowd_size = max(1, backlog.crowd_size or int(np.count_nonzero(votes.answers_per_worker)))
    value = worth(doubts, votes, workers_per_hit=workers_per_hit, crowd_size=crowd_size)
    value[covered(doubts, labels, [*pending, *set_aside])] = 0
    questions = _chosen(doubts, value, max(room, TRIAL_HITS) * hit_size, trial * hit_size, resolution.seed)
    if trial:
        bound = np.flatnonzero(constraints.pinned(len(items)) | constraints.restricted(len(items)))
        questions = _with_strangers(
            questions, items, votes, [*pending, *set_aside, bound], trial * hit_size, resolution.seed
        )
    packed = islice(Packer(questions, items.block_codes).hits(hit_size), room)
    hits = [hit for number, (hit, gain) in enumerate(packed) if number < trial or gain > WORTH_ASKING * len(hit) / 4]
    return result(hits) if hits else result([], "No question is left that is worth an answer.")


def _chosen(doubts: Doubts, value: Floats, places: int, trial_places: int, seed: int) -> Questions:
    """The questions that compete for a round's places: the most valuable, and some spot checks."""
    rows = np.flatnonzero(value > WORTH_ASKING / 10)
    rows = rows[np.argsort(-value[rows], kind="stable")[: places * QUESTIONS_PER_PLACE]]
    asking = min(places // 2, int(np.count_nonzero(value > WORTH_ASKING)))
    count = max(int(CHECKED_SHARE * asking), trial_places // 4)
    checks = spot_checks(doubts, (value > 0) & (value <= WORTH_ASKING), count, seed)
    # A check is worth little by the model's own account, so it is given the worth of a middling question.
    raised = value.copy()
    raised[checks] = max(2 * WORTH_ASKING, value[rows[: places // 4]].min(initial=0.5))
    rows = np.union1d(rows, checks)
    return Questions(doubts.one[rows], doubts.other[rows], raised[rows])


def _with_strangers(
    questions: Questions, items: Items, votes: Votes, left_out: Sequence[Ints], count: int, seed: int
) -> Questions:
    """With pairs of unseen items added at so low a worth that they only fill places that would stay empty."""
    shown = np.zeros(len(items), bool)
    shown[np.concatenate([votes.pairs.left, votes.pairs.right, votes.unsure, *left_out])] = True
    one, other = strangers(items.block_codes, shown, count, seed)
    worths = np.append(questions.worth, np.full(len(one), WORTH_ASKING / 100))
    return Questions(np.append(questions.one, one), np.append(questions.other, other), worths)
