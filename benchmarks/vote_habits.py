"""Fit what crowds have in common to the public votes and to simulated ones, and write `pairs/alone.json`.

Settings are drawn at random and each is scored on every set. So the choice can be made again without each public
set, at no cost, and that is the figure to report.
"""

import json
from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy.stats import qmc

from aggregation.maths.entities.constraints import Constraints
from aggregation.maths.metrics import pair_score
from aggregation.maths.pairs.alone import FITTED, Habits, fit_alone
from aggregation.maths.pairs.votes import Votes, item_ids_of
from benchmarks.data import read
from benchmarks.output import print_table
from benchmarks.picture_votes import PICTURE_SETS, picture_votes
from labeling.maths.arrays import Bools, Floats, Ints
from labeling.maths.items import codes_in

PUBLIC_SETS = {"product": 0.79, "restaurant": 0.925, "restaurant_qt": 0.947, "zencrowd": 0.683, "dogs": 0.785}
PUBLIC_SETS |= {"allsports": 0.99}
"""With the F1 that each must keep: that of crowd-kit's MACE or GLAD, or nearly Crowdlink 0.1's if that is higher."""
RANGES = {
    # With more damping than this, the verdicts of a crowd whose errors are independent get too little confidence.
    "shared_error": (0.27, 0.32),
    "pseudo_votes": (1.0, 3.0),
    "bar_if_plain": (0.49, 0.54),
    "bar_if_hard": (0.37, 0.4),
    "fusing": (0.15, 0.3),
    "onset": (0.7, 2.5),
}
DRAWS = 32
SIMULATED_WEIGHT, SHORTFALL_WEIGHT = 1.5, 100


@dataclass(frozen=True)
class VoteSet:
    votes: Votes
    rows: Ints
    """The voted pairs whose truth is known."""
    truth: Bools

    @classmethod
    def public(cls, name: str) -> "VoteSet":
        answers, gold = answers_of(name), read(f"votes/{name}/truth.csv")
        votes = Votes.from_frame(answers, ids := item_ids_of(answers))
        rows = votes.pairs.find(codes_in(ids, gold["left"]), codes_in(ids, gold["right"]))
        return cls(votes, rows[rows >= 0], (gold["same"] == "1").to_numpy()[rows >= 0])

    @classmethod
    def simulated(cls, name: str, seed: int) -> "VoteSet":
        answers, kinds = picture_votes(PICTURE_SETS[name], seed)
        votes = Votes.from_frame(answers, ids := item_ids_of(answers))
        kinds = kinds[ids.cast(int).to_numpy()]
        return cls(votes, np.arange(len(votes.pairs)), kinds[votes.pairs.left] == kinds[votes.pairs.right])

    def f1(self, same: Bools) -> float:
        return pair_score(self.truth, same[self.rows]).f1

    def f1_with(self, values: Floats) -> float:
        return self.f1(fit_alone(self.votes, Constraints(), habits=Habits(*values.tolist())).consensus.same)


def answers_of(name: str) -> pl.DataFrame:
    return read(f"votes/{name}/votes.csv").with_columns(same=pl.col("same") == "1")


def refit() -> None:
    sets = [*map(VoteSet.public, PUBLIC_SETS), *(VoteSet.simulated(name, n) for n, name in enumerate(PICTURE_SETS))]
    drawn = qmc.scale(qmc.Sobol(len(RANGES), seed=0).random(DRAWS), *np.array(list(RANGES.values())).T).round(3)
    scores = np.array([[one.f1_with(values) for one in sets] for values in drawn])
    floors = np.array([*PUBLIC_SETS.values(), *[0] * len(PICTURE_SETS)])
    # Halving the errors is worth the same on an easy set as on a hard one.
    losses = np.log(1.02 - scores) + SHORTFALL_WEIGHT * (floors - scores).clip(0)
    weights = np.where(np.arange(len(sets)) < len(PUBLIC_SETS), 1, SIMULATED_WEIGHT)

    def chosen(without: int | None = None) -> Floats:
        return drawn[np.argmin(losses @ (weights * (np.arange(len(sets)) != without)))]

    FITTED.write_text(json.dumps(dict(zip(RANGES, chosen().tolist(), strict=True)), indent=2) + "\n")
    rows = ([name, sets[n].f1_with(chosen()), sets[n].f1_with(chosen(n))] for n, name in enumerate(PUBLIC_SETS))
    print_table("F1 on votes alone", ["Set", "Fitted on all sets", "Fitted without this one"], rows)


if __name__ == "__main__":
    refit()
