"""Worker quality: the correlation between a worker's answers and what everybody else's add up to."""

import numpy as np
import polars as pl

from aggregation.maths.rankings.ballots import DRAGGED, RATED, Ballots
from aggregation.maths.rankings.estimate import Estimate
from aggregation.maths.rankings.groups import centred, divide, renumber, sums
from labeling.maths.arrays import Floats, Ints


def worker_table(ballots: Ballots, estimate: Estimate) -> pl.DataFrame:
    """`worker, answers, quality, compared, untouched`. Quality runs from -1 to 1, and 0 is chance.

    `compared` counts the answers that other workers' could be compared with, and `untouched` those that
    repeat the order shown.
    """
    count = ballots.n_workers
    others, known = _others_opinion(ballots, estimate)
    ballot, worker = ballots.ballot[known], ballots.worker[ballots.ballot[known]]
    # Ranks compare within a list; ratings compare across all that the worker rated.
    scope = np.where(ballots.kind == RATED, len(ballots) + ballots.worker, np.arange(len(ballots)))[ballot]
    own, others = centred(scope, ballots.value[known]), centred(scope, others[known])
    if (ballots.kind == DRAGGED).any():
        # The crowd's order was given, so only the moves away from it show skill.
        start = centred(scope, ballots.position[known]) * (ballots.kind == DRAGGED)[ballot]
        own, others = _without(scope, own, start), _without(scope, others, start)

    spread = np.sqrt(sums(worker, own**2, count) * sums(worker, others**2, count))
    compared = ballots.only(np.bincount(ballot, minlength=len(ballots)) > 0)
    return pl.DataFrame(
        {
            "worker": ballots.worker_names,
            "answers": ballots.answers_by(ballots.worker, count),
            "quality": divide(sums(worker, own * others, count), spread).round(9),
            "compared": compared.answers_by(compared.worker, count),
            "untouched": np.bincount(ballots.worker[ballots.untouched], minlength=count),
        }
    )


def _others_opinion(ballots: Ballots, estimate: Estimate) -> tuple[Floats, Ints]:
    """By row: the item's score without any ballot of this worker's; and the rows for which there is one."""
    used, count = estimate.ballots, ballots.n_items
    if used is ballots and (np.diff(ballots.sitting) > 0).all():
        own_pull, own_weight = estimate.pull, estimate.weight
    else:
        keys = [each.sitting[each.ballot] * count + each.item for each in (used, ballots)]
        votes, vote = renumber(np.concatenate(keys))
        giver, asker = vote[: len(used.item)], vote[len(used.item) :]
        own_pull = sums(giver, estimate.pull, len(votes))[asker]
        own_weight = sums(giver, estimate.weight, len(votes))[asker]
    pull = sums(used.item, estimate.pull, count)[ballots.item] - own_pull
    weight = sums(used.item, estimate.weight, count)[ballots.item] - own_weight
    # One unit of weight for "no idea" keeps the opinion of a few poor workers faint.
    return pull / (weight + 1), np.flatnonzero(weight > 1e-9)


def _without(scope: Ints, values: Floats, start: Floats) -> Floats:
    return values - divide(sums(scope, values * start), sums(scope, start**2))[scope] * start
