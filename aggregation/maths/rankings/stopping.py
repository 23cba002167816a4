"""Which queries are settled, and how many more answers to ask for now. It keeps no state between calls."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np
import polars as pl

from aggregation.maths.rankings.ballots import Ballots
from aggregation.maths.rankings.confidence import order_confidence
from aggregation.maths.rankings.methods import run_method
from labeling.errors import InputError
from labeling.maths.arrays import Floats, Ints

SETTLED = 0.97
FIRST_ANSWERS = 3
"""Fewer than three answers cannot show which of them is the odd one out."""


@dataclass(frozen=True)
class RankingRound:
    """
    queries: `query, answers, confidence, settled, more`; `more` is on top of the answers given and pending.
    done: nothing more is wanted, and no unsettled query waits for an answer.
    estimated_quality: the mean expected Spearman correlation with a far larger crowd's orders.
    """

    queries: pl.DataFrame
    done: bool
    estimated_quality: float
    notes: tuple[str, ...]


def plan_rankings(
    answers: pl.DataFrame,
    queries: Iterable[str],
    *,
    ceiling: int,
    pending: Mapping[str, int] | None = None,
    budget: int | None = None,
    target_quality: float | None = None,
) -> RankingRound:
    """Plan the next answers for all of a project's `queries`, answered or not.

    `ceiling` is R, or the size of the crowd if that is smaller. `pending` has the answers already asked
    for and not yet given; `budget` is how many may still be asked for beyond those.
    """
    target = SETTLED if target_quality is None else target_quality
    if ceiling < 1:
        raise InputError("A query needs room for at least one answer.")
    if not 0 < target <= 1:
        raise InputError("The target quality must be above 0 and at most 1.")
    table = _progress(answers, pl.Series("query", list(queries), pl.String).unique().sort())
    given, confidence = table["answers"].to_numpy(), table["confidence"].to_numpy()
    waiting = np.array([(pending or {}).get(query, 0) for query in table["query"]], dtype=np.int64)

    settled = (confidence >= target) & (given >= min(FIRST_ANSWERS, ceiling))
    wanted = np.minimum(_answers_wanted(given, confidence, target), ceiling)
    more = np.where(settled, 0, wanted - given - waiting).clip(min=0)
    notes = []
    if budget is not None and more.sum() > max(budget, 0):
        more = _within_budget(more, given, waiting, confidence, max(budget, 0))
        notes.append("The budget does not cover every unsettled query; the most doubtful ones come first.")
    if stuck := int((~settled & (given >= ceiling)).sum()):
        notes.append(f"{stuck} of {len(table)} queries have all the answers allowed, and are still in doubt.")
    return RankingRound(
        table.with_columns(settled=settled, more=more),
        not (more.any() or waiting[~settled].any()),
        float(confidence.mean()) if len(table) else 0.0,
        tuple(notes),
    )


def _progress(answers: pl.DataFrame, queries: pl.Series) -> pl.DataFrame:
    if answers.is_empty() or not len(ballots := Ballots.from_frame(answers)):
        return queries.to_frame().with_columns(answers=pl.lit(0, pl.Int64), confidence=0.0)
    estimate = run_method(ballots, "auto")
    answered = pl.DataFrame(
        {
            "query": ballots.query_names,
            "answers": ballots.answers_by(ballots.query, ballots.n_queries),
            "confidence": order_confidence(ballots.item_query, estimate.score, estimate.variance)[1].round(6),
        }
    )
    return queries.to_frame().join(answered, on="query", how="left", maintain_order="left").fill_null(0)


def _answers_wanted(given: Ints, confidence: Floats, target: float) -> Ints:
    """Doubt falls about as 1 / answers. Ask for half of what that predicts, as the next ones may settle it."""
    shortfall = given * ((1 - confidence) / max(1 - target, 1e-6) - 1)
    step = np.clip(shortfall // 2, 1, np.maximum(given // 2, 1)).astype(np.int64)
    return np.maximum(given + step, FIRST_ANSWERS)


def _within_budget(more: Ints, given: Ints, waiting: Ints, confidence: Floats, budget: int) -> Ints:
    """Keep the answers that are expected to remove the most doubt."""
    query = np.repeat(np.arange(len(more)), more)
    before = (given + waiting)[query] + np.arange(len(query)) - (np.cumsum(more) - more)[query]
    gain = ((1 - confidence) * (given + 1))[query] / ((before + 1) * (before + 2))
    return np.bincount(query[np.argsort(-gain, kind="stable")[:budget]], minlength=len(more))
