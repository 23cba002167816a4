"""Where people have found a language model wrong."""

import numpy as np

from aggregation.maths.entities.constraints import Constraints
from aggregation.maths.pairs.care import is_lone
from aggregation.maths.pairs.votes import Votes
from labeling.maths.arrays import Bools, Ints, pair_keys

LEAST_CASES, MOST_CASES = 2, 12


def seen_in(votes: Votes) -> Bools:
    return np.bincount(np.r_[votes.pairs.left, votes.pairs.right], minlength=votes.n_items) > 0


def rulings_against(opinion: Votes, read: Ints, people: Votes, decisions: Constraints) -> list[tuple[int, int, bool]]:
    """The requester's rulings on pairs that the model, whose entities are `read`, has the other way.

    There is one for each mistake, those between the largest entities first, and none until it has erred repeatedly.
    """
    own = people if is_lone(people) else people.by(people.trusted)
    pairs = own.pairs | decisions.same | decisions.different
    ruling = np.zeros(len(pairs), bool)
    joined = own.pairs[2 * own.count_same > own.count]
    for same, given in ((True, joined), (True, decisions.same), (False, decisions.different)):
        ruling[pairs.find(given.left, given.right)] = same
    # Decisions have shaped its entities too, so its own vote comes first.
    voted, seen = opinion.pairs.find(pairs.left, pairs.right), seen_in(opinion)
    said = np.where(voted >= 0, np.r_[opinion.same, False][voted], read[pairs.left] == read[pairs.right])
    wrong = np.flatnonzero((said != ruling) & seen[pairs.left] & seen[pairs.right])
    one, other, sizes = read[pairs.left[wrong]], read[pairs.right[wrong]], np.bincount(read)
    first = np.unique(pair_keys(one, other), return_index=True)[1]
    cases = wrong[first[np.argsort(-sizes[one[first]] * sizes[other[first]], kind="stable")]][:MOST_CASES]
    rulings = zip(pairs.left[cases].tolist(), pairs.right[cases].tolist(), ruling[cases].tolist(), strict=True)
    return list(rulings) if len(cases) >= LEAST_CASES else []
