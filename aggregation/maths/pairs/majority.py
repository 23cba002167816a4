"""The clustering paper's majority vote: first among each worker's own votes, then across workers."""

from dataclasses import replace

import numpy as np

from aggregation.maths.pairs.consensus import Consensus
from aggregation.maths.pairs.votes import Votes
from labeling.maths.arrays import Floats

# A worker's weight is never quite zero, so a pair that only poor workers saw still gets their verdict.
LEAST_WEIGHT = 1e-3
# A worker starts as if they had done as well as the crowd on this many pairs of each kind.
PSEUDO_VOTES = 2.0


def majority(votes: Votes) -> Consensus:
    ballots = one_vote_each(votes)
    equal = np.ones(votes.n_workers)
    return weighted_vote(ballots, equal, quality=balanced_agreement(ballots, equal))


def one_vote_each(votes: Votes) -> Votes:
    """Each worker's own majority on each pair that they saw. A tie is "different"."""
    same = np.bincount(votes.ballot, np.where(votes.same, 1.0, -1.0)) > 0
    return replace(votes[np.diff(votes.ballot, prepend=-1) != 0], same=same)


def weighted_vote(ballots: Votes, weight: Floats, *, quality: Floats) -> Consensus:
    """The weighted share of "same" on each pair. A tie is "different"."""
    counted = np.maximum(weight, LEAST_WEIGHT)[ballots.worker]
    share = np.bincount(ballots.pair, counted * ballots.same) / np.bincount(ballots.pair, counted)
    # Rounded, so that the order of a sum cannot break a tie.
    share = share.round(9)
    return Consensus(ballots.pairs, share, share > 0.5, quality, weight, notes=plain_notes(ballots))


def balanced_agreement(ballots: Votes, weight: Floats) -> Floats:
    """How far each worker sides with the weighted opinion of the others, from 0 to 1.

    Pairs that the others call the same and pairs that they call different count for half each, so
    lumping, splitting and guessing all come to a half, however rare matches are.
    """
    own = np.where(ballots.same, 1.0, -1.0) * np.maximum(weight, LEAST_WEIGHT)[ballots.worker]
    others = np.maximum(ballots.count[ballots.pair] - 1, 1)
    opinion = ((np.bincount(ballots.pair, own)[ballots.pair] - own) / others).round(12)
    halves = []
    for strength, agrees in ((opinion.clip(min=0), ballots.same), ((-opinion).clip(min=0), ~ballots.same)):
        asked = np.bincount(ballots.worker, strength, ballots.n_workers)
        agreed = np.bincount(ballots.worker, strength * agrees, ballots.n_workers)
        if asked.any():
            pseudo = PSEUDO_VOTES * asked.sum() / np.count_nonzero(strength)
            halves.append((agreed + pseudo * agreed.sum() / asked.sum()) / (asked + pseudo))
    return np.mean(halves, axis=0) if halves else np.full(ballots.n_workers, 0.5)


def plain_notes(votes: Votes) -> tuple[str, ...]:
    """What a requester should know when the votes leave little to weigh."""
    if not len(votes):
        return ("No two items have been compared yet.",)
    notes = []
    if votes.ballot[-1] + 1 == len(votes.pairs):
        notes.append("No pair was judged by two workers, so nobody could be checked against others.")
    elif np.all((votes.count_same == 0) | (votes.count_same == votes.count)):
        notes.append("The workers agreed on every pair.")
    if not votes.same.any():
        notes.append("No worker found a match.")
    return tuple(notes)
