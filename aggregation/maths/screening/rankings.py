"""Screening workers who rank or rate candidates."""

from collections.abc import Collection, Iterator

import numpy as np
import polars as pl

from aggregation.maths.rankings import aggregate_rankings
from aggregation.maths.rankings.gold import query_spearman, reference_ranks
from aggregation.maths.screening.flags import pattern_flags, speed_flags
from aggregation.maths.screening.verdicts import Case, Screening, decide
from labeling.maths.arrays import Floats

LOG_ODDS = 3.0
"""How much better guessing must explain a worker's answers than honest work does."""
LEAST_LISTS = 5
LEAST_AGREEMENT = 0.25
"""In a crowd that agrees less than this, an honest worker looks like one who guesses."""
SKILL_SPREAD = 0.35
"""How much honest workers differ, as a share of the typical worker's agreement."""


def screen_rankings(
    answers: pl.DataFrame, *, gold: pl.DataFrame | None = None, paused: Collection[str] = ()
) -> Screening:
    """Judge `worker,query,candidate` with `rank`, `rating` or both, against the others and `query,candidate,rank`."""
    if answers.is_empty():
        return decide({}, [], [], paused)
    key = ["query", *(column for column in ("hit", "step") if column in answers.columns)]
    # A list of k candidates holds k - 1 independent choices.
    choices = answers.group_by("worker", *key).len().group_by("worker").agg(choices=(pl.col("len") - 1).mean())
    workers = aggregate_rankings(answers).workers.join(choices, on="worker").sort("worker")
    cases = list(_cases(workers, "the other workers"))
    if gold is not None:
        cases += _cases(_against_gold(answers, gold).join(choices, on="worker").sort("worker"), "the gold")
    flags = speed_flags(answers, key) + pattern_flags(answers, key, _patterns(answers.columns))
    return decide(dict(workers.select("worker", "answers").iter_rows()), cases, flags, paused)


def _cases(workers: pl.DataFrame, yardstick: str) -> Iterator[Case]:
    """From each worker's correlation with the yardstick (`quality`), over `compared` lists."""
    workers = workers.filter(pl.col("compared") * pl.col("choices") > 0)
    if workers.is_empty():
        return
    # On Fisher's scale, the variance of a correlation depends only on how much it was measured on.
    agreement = np.arctanh(workers["quality"].to_numpy().clip(-0.95, 0.95))
    chance = (workers["compared"] * workers["choices"]).to_numpy() ** -0.5
    typical = np.quantile(agreement, 0.6, weights=workers["compared"].to_numpy(), method="inverted_cdf")
    if np.tanh(typical) < LEAST_AGREEMENT:
        return
    seen = agreement.clip(min=-chance)
    guessing = _log_normal(seen.clip(min=0), 0, chance)
    odds = guessing - _log_normal(seen, typical, np.hypot(chance, SKILL_SPREAD * typical))
    rows = workers.select("worker", "quality", "compared").iter_rows()
    for (worker, quality, lists), strength, reverses in zip(
        rows, odds / LOG_ODDS, agreement < -2 * chance, strict=True
    ):
        fault = "Seems to rank back to front" if reverses else "Seems to rank without looking"
        figures = (
            f"{quality:.2f} over {lists} lists, where 0 is chance and the typical worker has {np.tanh(typical):.2f}"
        )
        yield Case(
            worker, strength if lists >= LEAST_LISTS else 0, f"{fault}: agreement with {yardstick} is {figures}."
        )


def _against_gold(answers: pl.DataFrame, gold: pl.DataFrame) -> pl.DataFrame:
    marks = [sign * pl.col(name) for name, sign in (("rank", -1), ("rating", 1)) if name in answers.columns]
    scored = answers.group_by("worker", "query", "candidate").agg(score=pl.coalesce(mark.mean() for mark in marks))
    rows = scored.drop_nulls("score").join(reference_ranks(gold), on=["query", "candidate"])
    rows = rows.with_columns(query=pl.struct("worker", "query").rank("dense").cast(pl.String))
    lists = query_spearman(rows, rows).join(rows.select("worker", "query").unique(), on="query")
    return lists.group_by("worker").agg(quality=pl.col("spearman").mean(), compared=pl.len())


def _patterns(columns: list[str]) -> dict[str, pl.Expr]:
    patterns = {}
    if "rating" in columns:
        rating = pl.col("rating")
        patterns["Gave every candidate the same rating"] = (rating.null_count() == 0) & (rating.n_unique() == 1)
    if {"rank", "shown"} <= set(columns):
        # A drag that starts from the crowd's order may rightly leave it alone.
        shuffled = pl.col("step").ne_missing("order").all() if "step" in columns else True
        patterns["Kept the order shown"] = pl.col("rank").eq_missing(pl.col("shown")).all() & shuffled
        upwards = pl.col("rank").eq_missing(pl.len() + 1 - pl.col("shown"))
        patterns["Picked from the bottom up"] = upwards.all() & shuffled
    return patterns


def _log_normal(value: Floats, mean: Floats | float, spread: Floats) -> Floats:
    """The normal log density but for its constant. `scipy.stats` would add a quarter of a second to every start."""
    return -(((value - mean) / spread) ** 2) / 2 - np.log(spread)
