"""What language models said, as one opinion on each pair. Asking again brings no new judgement."""

from dataclasses import replace

import numpy as np

from aggregation.maths.pairs.votes import Votes


def one_opinion(votes: Votes) -> Votes:
    """One trusted vote on each pair, by the majority of the workers' own majorities. A tie is no vote."""
    says = np.sign(np.bincount(votes.ballot, 2.0 * votes.same - 1)) / np.bincount(votes.ballot)
    leaning = np.bincount(votes.pair, says[votes.ballot], len(votes.pairs)).round(6)
    fitting = np.flatnonzero(np.sign(leaning)[votes.pair] == 2 * votes.same - 1)
    first = np.zeros(len(votes), bool)
    first[fitting[np.unique(votes.pair[fitting], return_index=True)[1]]] = True
    kept = votes[first]
    return replace(kept, worker=np.zeros_like(kept.worker), trusted=np.ones_like(kept.trusted))
