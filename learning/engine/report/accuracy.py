"""How often workers and the consensus agree with the gold in each block: the paper's Figures 2 to 4."""

import numpy as np

from aggregation.maths.pairs.consensus import Consensus
from aggregation.maths.pairs.majority import majority, one_vote_each
from aggregation.maths.pairs.votes import Votes
from labeling.maths.items import Items
from learning.engine.report.reference import UNKNOWN, Reference
from learning.engine.report.shape import BlockAccuracy, WorkerAccuracy

MOST_BLOCKS = 50
MOST_WORKERS = 30


def block_accuracies(items: Items, votes: Votes, consensus: Consensus, gold: Reference) -> list[BlockAccuracy]:
    verdicts = gold.verdicts(votes.pairs)
    block = items.block_codes[votes.pairs.left]
    known = (verdicts != UNKNOWN) & (block == items.block_codes[votes.pairs.right])
    busyness = np.bincount(block[known], votes.count[known])
    blocks = np.sort(np.argsort(-busyness, kind="stable")[: min(MOST_BLOCKS, np.count_nonzero(busyness))])
    known &= np.isin(block, blocks)
    ballots = one_vote_each(votes[known[votes.pair]])
    truth, block = verdicts[known] == 1, block[known]
    by_majority, by_consensus = majority(ballots).same == truth, consensus.same[known] == truth
    right, ballot_block = ballots.same == truth[ballots.pair], block[ballots.pair]
    results: list[BlockAccuracy] = []
    for number in blocks:
        pairs, here = np.flatnonzero(block == number), np.flatnonzero(ballot_block == number)
        workers, worker, cast = np.unique(ballots.worker[here], return_inverse=True, return_counts=True)
        accuracy = (np.bincount(worker, right[here]) / cast).round(4)
        busiest = np.argsort(-cast, kind="stable")[:MOST_WORKERS]
        listed: list[WorkerAccuracy] = [
            {"worker": votes.worker_names[int(workers[at])], "votes": int(cast[at]), "accuracy": float(accuracy[at])}
            for at in busiest[np.argsort(-accuracy[busiest], kind="stable")]
        ]
        results.append(
            {
                "block": items.blocks[int(ballots.pairs.left[pairs[0]])],
                "pairs": len(pairs),
                "workers": listed,
                "mean": round(float(accuracy.mean()), 4),
                "deviation": round(float(accuracy.std()), 4),
                "majority": round(float(by_majority[pairs].mean()), 4),
                "consensus": round(float(by_consensus[pairs].mean()), 4),
            }
        )
    return results
