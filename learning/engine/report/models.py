"""The models, side by side on items that they were not trained on."""

import time

import numpy as np

from aggregation.maths.pairs.votes import Votes
from labeling.maths.arrays import Bools, Ints
from labeling.maths.items import Items
from learning.engine.report.reference import UNKNOWN, Reference, method_row
from learning.engine.report.sampling import votes_of_sample
from learning.engine.report.shape import NO_VOTES, Comparison, MethodRow
from learning.engine.settings import Settings
from learning.engine.workflow import Workflow
from learning.maths.model import MODEL_METHODS

HELD_OUT = 0.4
WHOLE_ENTITY = 3
"""Entities of up to this many items are held out whole, or few matches would be left to find."""

TRAINED = "Each model was trained on {trained:,} items and the answers about them, then tried on {tried:,} others. "
AGAINST_GOLD = "It is scored against the gold."
AGAINST_CONSENSUS = (
    "There is no gold, so it is scored against the consensus, on the pairs that workers judged. The consensus "
    "can be wrong, and by default it also reads the items' content, which favours auto and no-votes."
)


def compare_models(
    items: Items, votes: Votes, entities: Ints, reference: Reference, *, is_gold: bool, seed: int
) -> Comparison | None:
    """None if no held-out pair can be checked."""
    held_out = _held_out(entities, reference.covers(len(items)), seed)
    train, test = np.flatnonzero(~held_out), np.flatnonzero(held_out)
    if len(train) < 2 or len(test) < 2:
        return None
    new, reference = items.take(test), reference.among(test)
    settings = Settings(seed=seed)
    baseline = Workflow(new, Votes.none(len(new)), settings)
    pairs = baseline.evidence.pairs | reference.telling_pairs()
    pairs = pairs[reference.verdicts(pairs) != UNKNOWN]
    same = reference.verdicts(pairs) == 1
    if not len(pairs):
        return None

    def row(method: str, flow: Workflow, seconds: float) -> MethodRow:
        # Only the scorer's own candidates are clustered: `pairs` holds matches that it may not have found.
        return method_row(method, reference, flow.entities.labels, same, flow.odds(pairs), seconds)

    training = Workflow(items.take(train), votes_of_sample(votes, train), settings)
    # Worked out before the clock starts, since all the methods share it.
    _ = training.resolution
    rows = []
    for method in MODEL_METHODS:
        start = time.process_time()
        model = training.train(method)
        rows.append(row(method, Workflow.applying(model, new, settings), time.process_time() - start))
    rows.append(row(NO_VOTES, baseline, 0.0))
    trained = TRAINED.format(trained=len(train), tried=len(test))
    return {
        "against": "gold" if is_gold else "consensus",
        "explanation": trained + (AGAINST_GOLD if is_gold else AGAINST_CONSENSUS),
        "items": len(test),
        "pairs": len(pairs),
        "matches": int(same.sum()),
        "rows": rows,
    }


def _held_out(entities: Ints, checkable: Bools, seed: int) -> Bools:
    if checkable.mean() <= HELD_OUT:
        return checkable
    _, first, entity, sizes = np.unique(entities, return_index=True, return_inverse=True, return_counts=True)
    draw = np.random.default_rng(seed).permutation(len(entities)) / len(entities)
    return np.where(sizes[entity] <= WHOLE_ENTITY, draw[first[entity]], draw) < HELD_OUT
