"""Ratings of single items (`worker, item, rating`), aggregated as the candidates of one long query."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy.special import ndtr

from aggregation.maths.rankings.ballots import TOP_RATING, Ballots, numbers
from aggregation.maths.rankings.consensus import summarise
from aggregation.maths.rankings.estimate import Estimate
from aggregation.maths.rankings.methods import run_method
from labeling.errors import InputError

POINTS_PER_VALUE = (TOP_RATING + 1) / np.sqrt(12)


@dataclass(frozen=True)
class RatingConsensus:
    """
    ratings: `item, rating, rank, score, confidence`. The score is on the workers' scale, from 1 to 5, and
        the rating is the nearest whole point. Confidence is the chance that more answers would keep it.
    workers: `worker, answers, quality, compared`; quality leaves out the worker's own votes.
    """

    method: str
    ratings: pl.DataFrame
    workers: pl.DataFrame
    iterations: int
    tolerance: float
    converged: bool
    notes: tuple[str, ...]


def aggregate_ratings(answers: pl.DataFrame, *, method: str = "auto", seed: int = 0) -> RatingConsensus:
    """A worker who rated an item twice counts once, with their mean. No method needs the seed."""
    if missing := {"worker", "item", "rating"} - set(answers.columns):
        raise InputError(f"The answers have no '{min(missing)}' column.")
    answers = answers.with_columns(rating=pl.Series(numbers(answers, "rating"), nan_to_null=True))
    vote, rating = ("worker", "item"), pl.col("rating")
    # Repeats stay as blank rows, so that a message about a bad row still has its number.
    first = pl.struct(*vote, rating.is_null()).is_first_distinct()
    mean = pl.when(first).then(rating.clip(1, TOP_RATING).mean().over(vote))
    checked = pl.when(rating.is_between(1, TOP_RATING)).then(mean).otherwise(rating)
    ballots = Ballots.from_frame(answers.select("worker", query=pl.lit(""), candidate="item", rating=checked))
    estimate = run_method(ballots, method)
    summary = summarise(ballots, estimate, method)

    slope, middle = _rating_scale(ballots, estimate)
    score = (middle + slope * estimate.score).round(9)
    points = score.round().clip(1, TOP_RATING)
    error = slope * np.sqrt(estimate.variance)
    below = np.where(points > 1, ndtr((points - 0.5 - score) / error), 0)
    above = np.where(points < TOP_RATING, ndtr((score - points - 0.5) / error), 0)
    ratings = pl.DataFrame(
        {
            "item": ballots.candidate_names,
            "rating": points.astype(np.int64),
            "rank": pl.Series(score).rank("min", descending=True).cast(pl.Int64),
            "score": score.clip(1, TOP_RATING),
            "confidence": (1 - below - above).round(6),
        }
    )
    rated = np.bincount(ballots.item, minlength=ballots.n_items) > 0
    compared = np.bincount(ballots.item)[ballots.item] > 1
    worker = ballots.worker[ballots.ballot]
    workers = summary.workers.drop("untouched").with_columns(
        answers=np.bincount(worker, minlength=ballots.n_workers),
        compared=np.bincount(worker[compared], minlength=ballots.n_workers),
    )
    return RatingConsensus(
        method,
        ratings.filter(rated).sort("rank", "item"),
        workers,
        summary.iterations,
        summary.tolerance,
        summary.converged,
        summary.notes,
    )


def _rating_scale(ballots: Ballots, estimate: Estimate) -> tuple[float, float]:
    """The line that best turns scores into the points given by the workers who count most."""
    given, score = TOP_RATING + 1 - ballots.place, estimate.score[ballots.item]
    weight = estimate.weight + 1e-9
    mean_given, mean_score = np.average(given, weights=weight), np.average(score, weights=weight)
    spread = weight @ (score - mean_score) ** 2
    slope = weight @ ((given - mean_given) * (score - mean_score)) / spread if spread > 1e-9 else 0.0
    slope = float(slope) if slope > 0 else POINTS_PER_VALUE
    return slope, float(mean_given - slope * mean_score)
