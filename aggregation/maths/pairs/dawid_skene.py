"""Dawid and Skene (1979) for two classes: each worker's error rates and the truth, fitted together by EM."""

import numpy as np
from scipy import sparse
from scipy.special import expit

from aggregation.maths.pairs.consensus import Consensus
from aggregation.maths.pairs.majority import plain_notes
from aggregation.maths.pairs.votes import Votes
from labeling.maths.arrays import Floats

# Just enough of a vote in every cell to keep the logarithms finite.
SMOOTHING = 1e-6


def dawid_skene(votes: Votes, *, tolerance: float = 1e-5, max_iterations: int = 100) -> Consensus:
    """Stops when the pairs' probabilities move by less than `tolerance` on average."""
    # A row for each pair, and two columns for each worker: their "different" and their "same".
    said = sparse.csr_array(
        (np.ones(len(votes)), 2 * votes.worker + votes.same, np.append(0, np.cumsum(votes.count))),
        shape=(len(votes.pairs), 2 * votes.n_workers),
    )
    totals = said.sum(axis=0)
    probability = votes.count_same / votes.count
    for iterations in range(1, max_iterations + 1):  # noqa: B007 (reported below)
        on_matches = said.T @ probability
        if_same, if_different = _rates(on_matches), _rates(totals - on_matches)
        prior = _rates(np.array([np.sum(1 - probability), np.sum(probability)]))[0]
        evidence = np.log(if_same / if_different)
        previous, probability = probability, expit(said @ evidence.ravel() + np.log(prior[1] / prior[0]))
        if converged := bool(np.abs(probability - previous).sum() <= tolerance * len(probability)):
            break
    notes = plain_notes(votes)
    if not converged:
        notes += (f"The estimates were still moving a little after {iterations} steps.",)
    return Consensus(
        votes.pairs,
        probability,
        probability.round(9) > 0.5,
        worker_quality=(if_same[:, 1] + if_different[:, 0]) / 2,
        worker_weight=(evidence[:, 1] - evidence[:, 0]).clip(min=0),
        iterations=iterations,
        tolerance=tolerance,
        converged=converged,
        notes=notes,
    )


def _rates(counts: Floats) -> Floats:
    """Counts of "different" and "same", taken two at a time, as shares."""
    counts = counts.reshape(-1, 2).clip(min=0) + SMOOTHING
    return counts / counts.sum(axis=1, keepdims=True)
