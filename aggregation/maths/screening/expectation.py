"""How likely a sound worker would be to say "same", for each vote, judged without that worker's own votes."""

import numpy as np
from scipy.special import expit, logit

from aggregation.maths.logistic import fit_logistic
from aggregation.maths.pairs.votes import Votes
from labeling.maths.arrays import Floats, Ints
from labeling.maths.groups import distinct_codes

FITTED_VOTES = 20_000


def expected_same(votes: Votes, trust: Floats, known: Floats) -> Floats:
    """`trust` is from 0 to 1 for each worker. `known` has a row of outside clues for each pair, 0 for none."""
    weight = trust[votes.worker]
    base = (weight @ votes.same + 0.5) / (weight.sum() + 1)
    asked, same = _by_others(votes, votes.pair, weight, weight * votes.same)
    # Where HITs share items but not pairs, others still show whether an item tends to have matches.
    item = np.append(votes.left, votes.right)
    seen, matched = _by_others(votes, item, np.tile(weight, 2), np.tile(weight * votes.same, 2))
    sociable = (logit((matched + 5 * base) / (seen + 5)) - logit(base)).reshape(2, -1)
    on_pair = logit((same + base) / (asked + 1)) - logit(base)
    clues = known[votes.pair]
    terms = np.column_stack(
        [
            np.ones(len(votes)),
            on_pair,
            np.minimum(asked, 1),
            sociable.min(axis=0),
            sociable.max(axis=0),
            clues,
            clues != 0,
        ]
    )
    start = np.zeros(terms.shape[1])
    start[:2] = logit(base), 1
    rows = slice(None, None, len(votes) // FITTED_VOTES + 1)
    worth = (weight * votes.share)[rows]
    return expit(terms @ fit_logistic(terms[rows], votes.same[rows] * 1.0, worth, start=start, spread=1.0))


def _by_others(votes: Votes, group: Ints, *columns: Floats) -> list[Floats]:
    """For each row, the sum of the other workers' values in its group. Rows are the votes, once or twice over."""
    worker = np.resize(votes.worker, len(group))
    own = distinct_codes(group.astype(np.int64) * votes.n_workers + worker)[1]
    return [(np.bincount(group, values)[group] - np.bincount(own, values)[own]).clip(min=0) for values in columns]
