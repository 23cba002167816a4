"""The models, side by side on the whole table, and scored on items whose answers they never read."""

import time
from dataclasses import replace

import numpy as np

from labeling.maths.arrays import Bools, Ints
from learning.engine.report.reference import UNKNOWN, Reference, method_row, odds_in
from learning.engine.report.shape import NO_VOTES, Comparison, MethodRow
from learning.engine.workflow import Workflow
from learning.maths.model import MODEL_METHODS

HELD_OUT = 0.25
WHOLE_ENTITY = 3
"""Entities of up to this many items are held out whole, or few matches would be left to find."""
MOST_FOR_ALL = 25_000
"""In a larger table, only the default model is compared with no answers."""

TRAINED = "Each model was trained without the answers about {tried:,} items, and then run on the whole table. "
AGAINST_GOLD = "It is scored on those items, against the gold."
AGAINST_CONSENSUS = (
    "There is no gold, so it is scored on those items against the consensus of this run. That can be wrong, and "
    "it rests on the same content as auto and no-votes, so this tells how alike the two are, and not how right."
)


def compare_models(flow: Workflow, unanswered: Workflow, reference: Reference, *, is_gold: bool) -> Comparison | None:
    """None if no held-out pair can be checked. `unanswered` is the same table with no votes."""
    items, votes = flow.items, flow.votes
    held_out = _held_out(flow.entities.labels, reference.covers(len(items)), flow.settings.seed)
    pairs = flow.evidence.pairs | reference.telling_pairs()
    pairs = pairs[(reference.verdicts(pairs) != UNKNOWN) & (held_out[pairs.left] | held_out[pairs.right])]
    if not len(pairs):
        return None
    same = reference.verdicts(pairs) == 1

    def row(method: str, tried: Workflow, seconds: float) -> MethodRow:
        scores = reference.scores(tried.entities.labels, held_out)
        return method_row(method, scores, same, odds_in(tried.evidence, pairs), seconds)

    training = replace(unanswered, votes=votes[~held_out[votes.left] & ~held_out[votes.right]])
    # Worked out before the clock starts, since all the methods share it.
    _ = training.resolution
    rows = []
    for method in MODEL_METHODS if len(items) <= MOST_FOR_ALL else ["auto"]:
        start = time.process_time()
        model = training.train(method)
        seconds = time.process_time() - start
        rows.append(row(method, replace(Workflow.applying(model, items, flow.settings), shards=flow.shards), seconds))
    rows.append(row(NO_VOTES, unanswered, 0.0))
    return {
        "against": "gold" if is_gold else "consensus",
        "explanation": TRAINED.format(tried=held_out.sum()) + (AGAINST_GOLD if is_gold else AGAINST_CONSENSUS),
        "items": int(held_out.sum()),
        "pairs": len(pairs),
        "matches": int(same.sum()),
        "rows": rows,
    }


def _held_out(entities: Ints, checkable: Bools, seed: int) -> Bools:
    if checkable.mean() <= HELD_OUT:
        return checkable
    _, first, entity, sizes = np.unique(entities, return_index=True, return_inverse=True, return_counts=True)
    draw = np.random.default_rng(seed).permutation(len(entities)) / len(entities)
    return checkable & (np.where(sizes[entity] <= WHOLE_ENTITY, draw[first[entity]], draw) < HELD_OUT)
