"""One round of planning. It keeps no state: all that it needs is the answers so far and the HITs still out."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from math import ceil

import numpy as np

from aggregation.maths.entities.constraints import Constraints
from aggregation.maths.entities.doubts import Doubts, find_doubts
from aggregation.maths.pairs.auto import fit_votes
from aggregation.maths.pairs.votes import Votes
from labeling.errors import InputError
from labeling.maths.arrays import Floats, Ints
from labeling.maths.items import Items
from learning.maths.planning.blind import blind_evidence
from learning.maths.planning.packing import Packer
from learning.maths.planning.questions import WORTH_ASKING, Questions, covered, worth
from learning.maths.planning.spot_checks import spot_checks, strangers
from learning.maths.scorer import Evidence

ROUND_SHARE = 0.5
"""A round, with what is still pending, shows about this share of the number of items."""
LEAST_HITS, MOST_HITS = 4, 5_000
QUESTIONS_PER_PLACE = 5
"""How many of the best questions are considered for each place in a round's HITs."""
CHECKED_SHARE = 0.05
TRIAL_HITS = 20
"""Until this many answers are in (fewer in a small project), the model is on trial: its estimates stop nothing."""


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
    evidence = evidence if len(evidence.pairs) else blind_evidence(items, seed)
    constraints = (constraints or Constraints()).within_blocks(items.block_codes, votes.pairs, evidence.pairs)
    partition = fit_votes(votes, evidence, constraints).partition
    labels, given = partition.labels, int(votes.answers_per_worker.sum())
    doubts = find_doubts(partition, seed + given)
    quality = doubts.estimated_f1(labels)
    trial = min(TRIAL_HITS, ceil(len(items) / hit_size)) - given - len(set_aside)

    def result(hits: list[Ints], *notes: str) -> Round:
        done = not hits and not len(pending)
        return Round(hits, np.ones(len(hits), int), done, quality, doubts.expected_errors(labels), labels, notes)

    if budget is not None and budget <= 0:
        return result([], "The budget is spent.")
    if target_quality is not None and quality >= target_quality and trial <= 0:
        return result([], "The estimated quality has reached the target.")

    room = max(least_hits, min(round(ROUND_SHARE * len(items) / hit_size), MOST_HITS) - len(pending))
    room = room if budget is None else min(room, budget)
    trial = max(0, min(room, trial - len(pending)))
    crowd_size = max(1, crowd_size or int(np.count_nonzero(votes.answers_per_worker)))
    value = worth(doubts, votes, workers_per_hit=workers_per_hit, crowd_size=crowd_size)
    value[covered(doubts, labels, [*pending, *set_aside])] = 0
    questions = _chosen(doubts, value, room * hit_size, trial * hit_size, seed + given)
    if trial:
        bound = np.flatnonzero(constraints.pinned(len(items)) | constraints.restricted(len(items)))
        questions = _with_strangers(questions, items, votes, [*pending, *set_aside, bound], trial * hit_size, seed)
    packed = islice(Packer(questions, items.block_codes).hits(hit_size), room)
    hits = [hit for number, (hit, gain) in enumerate(packed) if number < trial or gain > WORTH_ASKING * hit_size / 2]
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
