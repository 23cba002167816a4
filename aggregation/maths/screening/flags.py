"""Habits that a requester should see: haste, and the same answer whatever is shown."""

import polars as pl

from aggregation.maths.screening.verdicts import LEAST_ANSWERS

HASTE = 0.25
"""Of the time that the typical worker takes for an item."""
LEAST_SECONDS_AN_ITEM = 0.3
HABIT = 0.8
"""A pattern is a habit in this share of a worker's answers, if it is under half as common among the others'."""
LEAST_PATTERN_ITEMS = 4


def speed_flags(answers: pl.DataFrame, key: list[str]) -> list[tuple[str, str]]:
    """`key` names the columns that tell one of a worker's answers from another."""
    if "seconds" not in answers.columns:
        return []
    each = (
        answers.group_by("worker", *key)
        .agg(pl.col("seconds").cast(pl.Float64).max(), items=pl.len())
        .drop_nulls("seconds")
    )
    workers = each.group_by("worker").agg(
        pl.len(), pl.col("seconds").median(), pace=(pl.col("seconds") / pl.col("items")).median()
    )
    hasty = workers.with_columns(usual=pl.col("seconds").median()).filter(
        pl.col("len") >= LEAST_ANSWERS, pl.col("pace") < (HASTE * pl.col("pace").median()).clip(LEAST_SECONDS_AN_ITEM)
    )
    return [
        (worker, f"Very fast: {seconds:.1f} s a HIT, " + _against(seconds, usual))
        for worker, seconds, usual in hasty.select("worker", "seconds", "usual").iter_rows()
    ]


def _against(seconds: float, usual: float) -> str:
    return f"where the typical worker takes {usual:.1f} s." if usual > seconds + 1 else "too little to read it."


def pattern_flags(answers: pl.DataFrame, key: list[str], patterns: dict[str, pl.Expr]) -> list[tuple[str, str]]:
    """`patterns` maps a sentence's start to whether one answer's rows show that pattern."""
    if not patterns:
        return []
    each = answers.group_by("worker", *key).agg(pl.len(), **patterns).filter(pl.col("len") >= LEAST_PATTERN_ITEMS)
    workers = each.group_by("worker").agg(pl.len(), pl.col(*patterns).sum())
    flags = []
    for words in patterns:
        times, given = pl.col(words), pl.col("len")
        elsewhere = (times.sum() - times) / (given.sum() - given).clip(1)
        habitual = workers.filter(given > LEAST_ANSWERS, times >= HABIT * given, elsewhere < HABIT / 2)
        flags += [
            (w, f"{words} in {t} of {g} HITs.") for w, t, g in habitual.select("worker", times, given).iter_rows()
        ]
    return flags
