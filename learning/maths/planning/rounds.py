"""One round of planning. It keeps no state: all that it needs is the answers so far and the HITs still out."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from math import ceil

import numpy as np

from aggregation.maths.entities.constraints import Constraints
from aggregation.maths.entities.doubts import find_doubts
from aggregation.maths.pairs.auto import fit_votes
from aggregation.maths.pairs.votes import Votes
from labeling.errors import InputError
from labeling.maths.arrays import Ints
from labeling.maths.items import Items
from learning.maths.planning.packing import Packer
from learning.maths.planning.questions import covered, pairs_in, worth
from learning.maths.planning.spot_checks import spot_checks
from learning.maths.scorer import Evidence

ROUND_SHARE = 0.5
"""A round shows at most this many items for each item of the project."""
LEAST_HITS, MOST_HITS = 4, 5_000
QUESTIONS_PER_PLACE = 10
WORTH_ASKING = 0.02
CHECKED_SHARE = 0.05
TESTING_HITS = 20
FULL = lambda h, n: n


@dataclass(frozen=True)
class Round:
    hits: list[Ints]
    """The new HITs as item codes, the most useful first. Each lies within one block."""
    slots: Ints
    """How many answers each new HIT needs."""
    done: bool
    """Whether the work is over: nothing more to ask, and nothing pending."""
    estimated_quality: float
    """The pairwise F1 that the entities are expected to have now."""
    expected_errors: float
    """How many pairs of items they are expected to have wrongly together or apart."""
    labels: Ints
    """Each item's entity as things stand."""
    notes: tuple[str, ...] = ()


def plan_round(
    items: Items,
    votes: Votes,
    *,
    evidence: Evidence,
    pending: Sequence[Ints] = (),
    set_aside: Sequence[Ints] = (),
    hit_size: int = 10,
    workers_per_hit: int = 5,
    crowd_size: int | None = None,
    budget: int | None = None,
    target_quality: float | None = None,
    constraints: Constraints | None = None,
    least_hits: int = LEAST_HITS,
    seed: int = 0,
) -> Round:
    """The next HITs.

    `pending` HITs still await an answer, and those `set_aside` never will; neither is asked again.
    No pair is put to more than `workers_per_hit` workers on purpose. `crowd_size` is how many people can
    answer (by default, as many as have). `budget` is the number of answers that the new HITs may take.
    A round has room for `least_hits` at least: give the number that keeps the present crowd busy.
    """
    if hit_size < 2:
        raise InputError(f"A HIT needs at least 2 items, not {hit_size}.")
    partition = fit_votes(votes, evidence, constraints).partition
    doubts = find_doubts(partition, seed + len(votes))
    quality, errors = doubts.estimated_f1(partition.labels), float(doubts.wrong_pairs.sum())

    def result(hits: list[Ints], *notes: str) -> Round:
        done = not hits and not len(pending)
        return Round(hits, np.ones(len(hits), int), done, quality, errors, partition.labels, notes)

    if budget is not None and budget <= 0:
        return result([], "The budget is spent.")
    given = int(votes.answers_per_worker.sum())
    untested = max(0, min(TESTING_HITS, ceil(len(items) / hit_size)) - given)
    if target_quality is not None and quality >= target_quality and not untested:
        return result([], "The estimated quality has reached the target.")
    value = worth(doubts, votes, workers_per_hit=workers_per_hit, crowd_size=crowd_size)
    value[covered(doubts, partition.labels, pairs_in([*pending, *set_aside]))] = 0
    room = max(least_hits, min(round(ROUND_SHARE * len(items) / hit_size), MOST_HITS))
    room = room if budget is None else min(room, budget)

    places = min(room * hit_size, 2 * np.count_nonzero(value > WORTH_ASKING))
    places = max(int(CHECKED_SHARE * places), min(room, untested - len(pending)) * hit_size // 2)
    checks = spot_checks(doubts, (value > 0) & (value <= WORTH_ASKING), places // 2, seed + given)
    rows = np.flatnonzero(value > WORTH_ASKING / 10)
    rows = rows[np.argsort(-value[rows], kind="stable")[: room * hit_size * QUESTIONS_PER_PLACE]]
    # A check must compete with the round's other questions to get a place.
    value[checks] = max(2 * WORTH_ASKING, value[rows[: room * hit_size // 4]].min(initial=1))
    rows = np.union1d(rows, checks)
    packer = Packer(doubts.one[rows], doubts.other[rows], value[rows], items.block_codes)
    hits = [hit for hit, gain in islice(packer.hits(hit_size), room) if gain > WORTH_ASKING * FULL(hit, hit_size) / 2]
    return result(hits) if hits else result([], "No question is left that is worth an answer.")
