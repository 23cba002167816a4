"""The ranking methods by name."""

from collections.abc import Callable

from aggregation.maths.rankings.auto import auto
from aggregation.maths.rankings.ballots import Ballots
from aggregation.maths.rankings.em import em
from aggregation.maths.rankings.estimate import Estimate
from aggregation.maths.rankings.get_another_label import get_another_label
from aggregation.maths.rankings.mean_rank import mean_rank
from aggregation.maths.rankings.plurality import plurality
from labeling.errors import InputError

RANKING_METHODS: dict[str, Callable[[Ballots], Estimate]] = {
    "auto": auto,
    "mean-rank": mean_rank,
    "plurality": plurality,
    "get-another-label": get_another_label,
    "em": em,
}


def run_method(ballots: Ballots, method: str) -> Estimate:
    if method not in RANKING_METHODS:
        raise InputError(f"There is no ranking method '{method}'. Choose from {', '.join(RANKING_METHODS)}.")
    if not len(ballots):
        raise InputError("There are no ranks or ratings to aggregate.")
    return RANKING_METHODS[method](ballots)
