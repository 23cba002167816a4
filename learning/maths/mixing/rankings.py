"""Language models that rank: whether they can, and which queries need no person after them."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from math import log

import polars as pl

from learning.maths.names import score_names

PAIR = ["query", "candidate"]
PLAIN_GAP, DISPUTED_GAP = 0.5, 0.3
"""By how much the matcher must prefer one candidate to another, for that to be plain, and to dispute a first place."""
ABLE, ODDS_TO_STOP = 0.9, 100
"""An able model gets this share of the plain choices right. One is stopped at these odds that it guesses instead."""
LEAST_SAMPLE, SAMPLE_SHARE, LEAST_MEASURED = 10, 0.05, 5
GOOD_ENOUGH = 0.85
"""The correlation with a large crowd's order at which a model's order stands alone, unless a target is set."""


@dataclass(frozen=True)
class RankingMix:
    answers: pl.DataFrame
    """With the mark `is_model`."""
    names: pl.DataFrame
    """The keyed names of all the queries and candidates."""

    @property
    def hopeless(self) -> dict[str, str]:
        """The models that should be stopped, and why."""
        likest, unlikest = (pl.col("merit").get(at) for at in (pl.col("looks").arg_max(), pl.col("looks").arg_min()))
        plain = self._read.filter((pl.col("looks").max() - pl.col("looks").min()).over("worker", "query") >= PLAIN_GAP)
        choices = plain.group_by("worker", "query").agg(right=((likest - unlikest).sign() + 1) / 2)
        return {
            worker: f"It does no better than guessing: it put the candidate most like the query above the one least "
            f"like it in {right / count:.0%} of {count:,} queries. Its answers are left out."
            for worker, right, count in choices.group_by("worker").agg(pl.col("right").sum(), pl.len()).iter_rows()
            if right * log(0.5 / ABLE) + (count - right) * log(0.5 / (1 - ABLE)) > log(ODDS_TO_STOP)
        }

    def spared(self, target: float | None) -> set[str]:
        """The queries on which a model's order stands.

        People get those that it could not tell or that the matcher disputes, and a sample. If it does badly on the
        sample, they get all.
        """
        drawn = sorted(self.names["query"].unique(), key=lambda query: sha256(query.encode()).digest())
        sample = drawn[: max(LEAST_SAMPLE, round(SAMPLE_SHARE * len(drawn)))]
        first = pl.col("looks").filter(pl.col("merit") == pl.col("merit").max()).max()
        is_sure = (pl.col("looks").max() - first < DISPUTED_GAP) & (pl.col("merit").n_unique() > 1)
        sure = set(self._read.group_by("query").agg(sure=is_sure).filter("sure")["query"])
        measure = self._measure(sure.intersection(sample))
        return sure.difference(sample) if measure is None or measure >= (target or GOOD_ENOUGH) else set()

    def _measure(self, sample: Collection[str]) -> float | None:
        """Its correlation with people, corrected for their own noise as in Spearman (1904)."""
        merits = self._merits.filter(pl.col("query").is_in(list(sample)))
        both = merits.join(merits.filter(~pl.col("is_model")), on=PAIR).filter(
            pl.col("worker") != pl.col("worker_right")
        )
        alike = both.group_by("query", "worker", "worker_right", "is_model").agg(pl.corr("merit", "merit_right"))
        models, people = (alike.fill_nan(None).drop_nulls().filter(is_model=side) for side in (True, False))
        if models["query"].n_unique() < LEAST_MEASURED:
            return None
        of_models, of_people = (side.select(pl.col("merit").mean()).item() for side in (models, people))
        return float(of_models / max(1 if of_people is None else of_people, 0.1) ** 0.5)

    @cached_property
    def _merits(self) -> pl.DataFrame:
        """Each worker's place for each candidate, counted from the worst."""
        place = pl.coalesce(-pl.col("rank").cast(float), "rating").rank().over("worker", "hit", "query")
        return self.answers.with_columns(merit=place).group_by("worker", "is_model", *PAIR).agg(pl.col("merit").mean())

    @cached_property
    def _read(self) -> pl.DataFrame:
        """The models' places, beside the matcher's scores."""
        read = self._merits.filter("is_model").join(self.names, on=PAIR).sort("worker", *PAIR)
        return read.with_columns(looks=score_names(read["query_text"], read["candidate_text"]))
