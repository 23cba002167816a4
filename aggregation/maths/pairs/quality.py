"""How well each worker agrees with everything but their own votes."""

import numpy as np

from aggregation.maths.pairs.votes import Votes
from labeling.maths.arrays import Floats

PSEUDO_VOTES = 1.0


def worker_quality(votes: Votes, vote_evidence: Floats, content: Floats) -> Floats:
    """Accuracy on "same" and on "different" pairs, averaged, so that guessing, lumping and splitting get 0.5.

    A vote is held against the other workers' votes on the pair plus `content`, the pair's log odds from the
    items alone (0 where there is none), and counts as far as those are sure.
    """
    by_pair = np.bincount(votes.pair, vote_evidence, len(votes.pairs)) + content
    others = (by_pair[votes.pair] - np.bincount(votes.ballot, vote_evidence)[votes.ballot]).round(6)
    cell = votes.worker.astype(np.intp) * 4 + (others > 0) * 2 + ((others > 0) == votes.same)
    sureness = np.tanh(np.abs(others) / 2) ** 2 * votes.share
    counts = np.bincount(cell, sureness, 4 * votes.n_workers).reshape(-1, 2, 2)
    crowd = (counts[..., 1].sum(axis=0) + PSEUDO_VOTES / 2) / (counts.sum(axis=(0, 2)) + PSEUDO_VOTES)
    return ((counts[..., 1] + PSEUDO_VOTES * crowd) / (counts.sum(axis=2) + PSEUDO_VOTES)).mean(axis=1)


def quality_notes(votes: Votes) -> tuple[str, ...]:
    """What a requester should know about votes that cannot show who is careful."""
    if not len(votes):
        return ("There are no votes, so the result rests on the items' content alone.",)
    notes = []
    if np.count_nonzero(np.bincount(votes.worker)) == 1:
        notes.append("Only one worker voted, so their quality cannot be checked against anyone else's votes.")
    elif votes.ballot[-1] + 1 == len(votes.pairs):
        notes.append("No two workers voted on the same pair, so their quality is only a rough guess.")
    if votes.same.all() or not votes.same.any():
        word = "same" if votes.same.all() else "different"
        notes.append(f'Every vote says "{word}", so careful workers cannot be told from those who always say so.')
    return tuple(notes)
