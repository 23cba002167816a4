"""The methods for pairs, side by side."""

import time

import numpy as np

from aggregation.maths.pairs.methods import PAIR_METHODS
from aggregation.maths.pairs.votes import Votes
from learning.engine.report.reference import UNKNOWN, ByPair, Reference, method_row, odds_in
from learning.engine.report.shape import NO_VOTES, Comparison
from learning.engine.workflow import Workflow

LEAST_MATCHES = 10
"""The adaptive design seldom asks twice about a clear match, and figures without matches would mislead."""

AGAINST_GOLD = "Each method read all the answers and none of the gold, and is scored against the gold."
AGAINST_CONSENSUS = (
    "There is no gold. Each method read the answers of half of the workers, and is scored against the consensus "
    "of the other half, on pairs that both halves judged. That consensus makes mistakes too, so these figures "
    "rank the methods better than they tell how right the results are."
)


def compare_aggregators(flow: Workflow, unanswered: Workflow, gold: Reference | None) -> Comparison | None:
    """None if no voted pair can be checked. `unanswered` is the same table with no votes."""
    items, votes, reference = flow.items, flow.votes, gold
    if reference is None:
        votes, reference = _halves(votes)
    verdicts = reference.verdicts(votes.pairs)
    if not (known := verdicts != UNKNOWN).any():
        return None
    same, rows, everything = verdicts[known] == 1, [], np.ones(len(items), bool)
    if gold is None and same.sum() < LEAST_MATCHES:
        return None
    for method in PAIR_METHODS:
        start = time.process_time()
        found = flow.given(votes, method=method).resolution
        seconds, scores = time.process_time() - start, reference.scores(found.entities.labels, everything)
        rows.append(method_row(method, scores, same, found.consensus.probability[known], seconds))
    if items.content.width:
        start = time.process_time()
        scores = reference.scores(unanswered.entities.labels, everything)
        odds = odds_in(flow.evidence, votes.pairs[known])
        rows.append(method_row(NO_VOTES, scores, same, odds, time.process_time() - start))
    return {
        "against": "consensus" if gold is None else "gold",
        "explanation": AGAINST_CONSENSUS if gold is None else AGAINST_GOLD,
        "items": int(reference.covers(len(items)).sum()),
        "pairs": len(same),
        "matches": int(same.sum()),
        "rows": rows,
    }


def _halves(votes: Votes) -> tuple[Votes, ByPair]:
    """The votes of every second worker by busyness, and the others' consensus on the pairs that both judged."""
    cast = np.bincount(votes.worker, minlength=votes.n_workers)
    # Workers who are equally busy are told apart by what they answered, so that their names change nothing.
    answered = np.bincount(votes.worker, (votes.pair + 1.0) * (1 + votes.same), votes.n_workers)
    held_out = (np.argsort(np.lexsort((answered, -cast))) % 2 == 1)[votes.worker]
    read, verdict = votes[~held_out], PAIR_METHODS["auto"](votes[held_out])
    both = read.pairs.find(verdict.pairs.left, verdict.pairs.right) >= 0
    return read, ByPair(verdict.pairs[both], verdict.same[both])
