"""From ranking answers to one order for each query, with its confidence and each worker's quality."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from aggregation.maths.rankings.ballots import Ballots
from aggregation.maths.rankings.confidence import order_confidence
from aggregation.maths.rankings.estimate import Estimate
from aggregation.maths.rankings.methods import run_method
from aggregation.maths.rankings.quality import worker_table

NEAR_CHANCE = 0.15


@dataclass(frozen=True)
class RankingConsensus:
    """
    rankings: `query, candidate, rank, score, confidence`. Rank 1 and a high score are best; equal scores
        share a rank. Confidence is the chance that the candidate is on the right side of a neighbour.
    queries: `query, answers, confidence`, the expected Spearman correlation with a far larger crowd's order.
    workers: `worker, answers, quality, compared, untouched`; quality leaves out the worker's own votes.
    """

    method: str
    rankings: pl.DataFrame
    queries: pl.DataFrame
    workers: pl.DataFrame
    iterations: int
    tolerance: float
    converged: bool
    notes: tuple[str, ...]

    @property
    def estimated_quality(self) -> float:
        """The mean of the queries' confidence."""
        return float(self.queries["confidence"].to_numpy().mean())


def aggregate_rankings(answers: pl.DataFrame, *, method: str = "auto", seed: int = 0) -> RankingConsensus:
    """Aggregate `worker, query, candidate` rows with `rank`, `rating` or both. No method needs the seed."""
    ballots = Ballots.from_frame(answers)
    return summarise(ballots, run_method(ballots, method), method)


def summarise(ballots: Ballots, estimate: Estimate, method: str) -> RankingConsensus:
    # Rounding makes ties of scores that differ only by the order in which floats were added.
    score = estimate.score.round(9) + 0.0
    workers = worker_table(ballots, estimate)
    # A model finds some pattern even in noise, so it is believed only as far as the workers really agree.
    belief = np.clip(_agreement(workers) / NEAR_CHANCE, 0.01, 1)
    by_item, by_query = order_confidence(ballots, score, estimate.variance / belief**2)
    rankings = pl.DataFrame(
        {
            "query": ballots.query_names.gather(ballots.item_query),
            "candidate": ballots.candidate_names,
            "score": score,
            "confidence": by_item.round(6),
        }
    )
    rank = pl.col("score").rank("min", descending=True).over("query").cast(pl.Int64)
    rankings = rankings.select("query", "candidate", rank.alias("rank"), "score", "confidence")
    queries = pl.DataFrame(
        {
            "query": ballots.query_names,
            "answers": ballots.answers_by(ballots.query, ballots.n_queries),
            "confidence": by_query.round(6),
        }
    )
    return RankingConsensus(
        method,
        rankings.sort("query", "rank", "candidate"),
        queries,
        workers,
        estimate.iterations,
        estimate.tolerance,
        estimate.converged,
        tuple(_notes(workers, estimate)),
    )


def _agreement(workers: pl.DataFrame) -> float:
    """The mean quality of the answers that could be compared; 1 if none could."""
    compared = workers["compared"].to_numpy()
    return float(np.average(workers["quality"].to_numpy(), weights=compared)) if compared.any() else 1.0


def _notes(workers: pl.DataFrame, estimate: Estimate) -> list[str]:
    notes = []
    judged = workers.filter(pl.col("compared") > 0)
    if judged.is_empty():
        notes.append(
            "No two workers answered about the same candidates, so nothing checks the answers: worker quality is "
            "shown as 0. The requester's own answers are taken as right, and for others the confidence is a guess."
        )
    elif len(judged) < len(workers):
        notes.append(
            f"{len(workers) - len(judged)} of {len(workers)} workers could not be compared with anyone, "
            "so their quality is shown as 0."
        )
    if _agreement(workers) < NEAR_CHANCE:
        notes.append("The workers agree with each other little more than by chance, so the results are weak.")
    if untouched := workers.filter(pl.col("answers") >= 3, pl.col("untouched") >= pl.col("answers")).height:
        notes.append(f"{untouched} of {len(workers)} workers always left the candidates in the order shown.")
    if not estimate.converged:
        notes.append(f"The method stopped at its limit of {estimate.iterations} rounds, still changing a little.")
    return notes
