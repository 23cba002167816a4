"""Which queries are settled, and how many more answers to ask for now. It keeps no state between calls."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass

import numpy as np
import polars as pl

from aggregation.maths.rankings.ballots import DRAGGED, Ballots
from aggregation.maths.rankings.consensus import summarise
from aggregation.maths.rankings.estimate import Estimate
from aggregation.maths.rankings.methods import run_method
from labeling.errors import InputError
from labeling.maths.arrays import Floats, Ints
from learning.maths.planning.routing import reserve_workers

LEAST_GAIN = 0.0021
"""By default a query is settled once another answer is expected to add less than this to its Spearman."""

FIRST_ANSWERS = 3
"""Fewer than three answers cannot show which of them is the odd one out."""


@dataclass(frozen=True)
class RankingRound:
    """
    queries: `query, answers, confidence, settled, more`; `more` is on top of the answers given and pending.
    done: nothing more is wanted, and no unsettled query waits for an answer.
    estimated_quality: the mean expected Spearman correlation with a far larger crowd's orders.
    reserve: the workers to ask only if no better one is there.
    """

    queries: pl.DataFrame
    done: bool
    estimated_quality: float
    notes: tuple[str, ...]
    reserve: list[str]


def plan_rankings(
    answers: pl.DataFrame,
    queries: Iterable[str],
    *,
    ceiling: int,
    pending: Mapping[str, int] | None = None,
    budget: int | None = None,
    target_quality: float | None = None,
    step: str | None = None,
    present: Collection[str] | None = None,
    spared: Collection[str] = (),
) -> RankingRound:
    """Plan the next answers for all of a project's `queries`, answered or not.

    `ceiling` is R, or the size of the crowd if that is smaller. `pending` has the answers already asked
    for and not yet given; `budget` is how many may still be asked for beyond those. With `target_quality`, a
    query is settled when its confidence reaches that. In two-step Rank-10, pass the answers of both steps and
    name the `step` to plan: the ceiling is on that step's answers. `present` names the workers who are there.
    The `spared` queries need no further answer, whatever their confidence.
    """
    if ceiling < 1:
        raise InputError("A query needs room for at least one answer.")
    if target_quality is not None and not 0 < target_quality <= 1:
        raise InputError("The target quality must be above 0 and at most 1.")
    estimate = _estimate(answers, step)
    table = _progress(estimate, pl.Series("query", list(queries), pl.String).unique().sort(), step)
    given, confidence = table["answers"].to_numpy(), table["confidence"].to_numpy()
    waiting = np.array([(pending or {}).get(query, 0) for query in table["query"]], dtype=np.int64)

    short = _answers_short(table["evidence"].to_numpy(), confidence, target_quality)
    settled = ((short <= 1e-9) & (given >= min(FIRST_ANSWERS, ceiling))) | (table["trusted"].to_numpy() > 0)
    settled |= table["query"].is_in(list(spared)).to_numpy()
    # Ask for half of what seems to be missing, as those answers may settle it.
    ahead = np.clip(short // 2, 1, np.maximum(given, 1)).astype(np.int64)
    wanted = np.minimum(np.maximum(given + ahead, FIRST_ANSWERS), ceiling)
    more = np.where(settled, 0, wanted - given - waiting).clip(min=0)
    notes = []
    if budget is not None and more.sum() > max(budget, 0):
        more = _within_budget(more, given, waiting, confidence, max(budget, 0))
        notes.append("The budget does not cover every unsettled query; the most doubtful ones come first.")
    if stuck := int((~settled & (given >= ceiling)).sum()):
        notes.append(f"{stuck} of {len(table)} queries have all the answers allowed, and are still in doubt.")
    return RankingRound(
        table.drop("evidence", "trusted").with_columns(settled=settled, more=more),
        not (more.any() or waiting[~settled].any()),
        float(confidence.mean()) if len(table) else 0.0,
        tuple(notes),
        reserve_workers(estimate, present, ceiling) if estimate else [],
    )


def _estimate(answers: pl.DataFrame, step: str | None) -> Estimate | None:
    if step == "rate" and "step" in answers.columns:
        # Drags must not reopen the step that they began from.
        answers = answers.filter(pl.col("step").ne_missing("order"))
    if answers.is_empty() or not len(ballots := Ballots.from_frame(answers)):
        return None
    return run_method(ballots, "auto")


def _progress(estimate: Estimate | None, queries: pl.Series, step: str | None) -> pl.DataFrame:
    """`query, confidence`, the `answers` of this step and how many are `trusted`, and the `evidence` of all steps."""
    if estimate is None:
        return queries.to_frame().with_columns(answers=pl.lit(0, pl.Int64), confidence=0.0, evidence=0, trusted=0)
    ballots = estimate.ballots
    own = ballots.only(ballots.kind == DRAGGED) if step == "order" else ballots
    table = summarise(ballots, estimate, "auto").queries.with_columns(
        evidence="answers",
        answers=own.answers_by(own.query, ballots.n_queries),
        trusted=np.bincount(own.query[own.trusted[own.worker]], minlength=ballots.n_queries),
    )
    return queries.to_frame().join(table, on="query", how="left", maintain_order="left").fill_null(0)


def _answers_short(evidence: Ints, confidence: Floats, target: float | None) -> Floats:
    """How many more answers each query is expected to need, as doubt falls about as 1 / answers."""
    doubt_of_one = (1 - confidence) * evidence
    if target is None:
        return np.sqrt(doubt_of_one / LEAST_GAIN) - evidence
    return doubt_of_one / max(1 - target, 1e-6) - evidence


def _within_budget(more: Ints, given: Ints, waiting: Ints, confidence: Floats, budget: int) -> Ints:
    """Keep the answers that are expected to remove the most doubt."""
    query = np.repeat(np.arange(len(more)), more)
    before = (given + waiting)[query] + np.arange(len(query)) - (np.cumsum(more) - more)[query]
    gain = ((1 - confidence) * (given + 1))[query] / ((before + 1) * (before + 2))
    return np.bincount(query[np.argsort(-gain, kind="stable")[:budget]], minlength=len(more))
