"""Rankings against gold: the paper's Table 2 (methods) and Figure 3 (single workers)."""

from typing import Any

import numpy as np
import polars as pl

from aggregation.maths.rankings.ballots import Ballots
from aggregation.maths.rankings.estimate import final_ballots
from aggregation.maths.rankings.groups import codes, spearman
from aggregation.maths.rankings.intervals import mean_interval
from aggregation.maths.rankings.methods import RANKING_METHODS, run_method
from labeling.errors import InputError

KEY = ["query", "candidate"]
HISTOGRAM_ANSWERS = 10
"""The paper's histogram is of workers with ten HITs or more."""


def query_spearman(scored: pl.DataFrame, reference: pl.DataFrame) -> pl.DataFrame:
    """`query, spearman` between `score` (high is best) and the reference's `rank`, on shared candidates.

    A query whose reference ranks are all equal cannot be judged and is left out; equal scores get 0.
    """
    return _spearman_by(scored.select(*KEY, "score").join(reference_ranks(reference), on=KEY), "query")


def reference_ranks(reference: pl.DataFrame) -> pl.DataFrame:
    """The checked `query, candidate, rank` rows that have a rank."""
    if missing := {*KEY, "rank"} - set(reference.columns):
        raise InputError(f"The rankings have no '{min(missing)}' column.")
    ranked = reference.select(*KEY, pl.col("rank").cast(pl.Float64).fill_nan(None)).drop_nulls()
    ranked = ranked.unique(maintain_order=True)
    if len(twice := ranked.filter(pl.struct(KEY).is_duplicated())):
        query, candidate, _ = twice.row(0)
        raise InputError(f"Candidate '{candidate}' of query '{query}' has two different ranks.")
    return ranked


def compare_with_gold(answers: pl.DataFrame, gold: pl.DataFrame) -> dict[str, Any]:
    """JSON-able `queries, methods, workers, histogram, notes`. Accuracy is mean Spearman with the gold."""
    ballots, gold = Ballots.from_frame(answers), reference_ranks(gold)
    items = pl.DataFrame(
        {"query": ballots.query_names.gather(ballots.item_query), "candidate": ballots.candidate_names}
    )
    methods = []
    for method in RANKING_METHODS:
        scored = items.with_columns(score=run_method(ballots, method).score.round(9))
        values = query_spearman(scored, gold)["spearman"].to_numpy()
        if not len(values):
            note = "No answered query has two candidates with different gold ranks, so nothing is compared."
            return {"queries": 0, "methods": [], "workers": [], "histogram": None, "notes": [note]}
        mean, low, high = mean_interval(values)
        methods.append({"method": method, "spearman": mean, "low": low, "high": high})

    workers = _worker_accuracy(final_ballots(ballots), items, gold)
    least = HISTOGRAM_ANSWERS if (workers["answers"] >= HISTOGRAM_ANSWERS).sum() >= 5 else 1
    accuracy = workers.filter(pl.col("answers") >= least)["accuracy"].to_numpy()
    counts, edges = np.histogram(accuracy, bins=np.linspace(-1, 1, 21).round(1))
    histogram = {
        "edges": edges.tolist(),
        "counts": counts.tolist(),
        "least_answers": least,
        "consensus": methods[0]["spearman"],
    }
    few = [f"Only {len(values)} queries have gold, so small differences mean little."] * (len(values) < 30)
    return {
        "queries": len(values),
        "methods": methods,
        "workers": workers.to_dicts(),
        "histogram": histogram,
        "notes": few + _tie_notes(items, gold),
    }


def _tie_notes(items: pl.DataFrame, gold: pl.DataFrame) -> list[str]:
    """An order without ties cannot reach 1 against gold that has them, such as gold of yes and no."""
    perfect = gold.join(items, on=KEY).with_columns(score=-pl.col("rank").rank("ordinal").cast(pl.Float64))
    best = query_spearman(perfect, gold)["spearman"].to_numpy().mean()
    return [f"The gold has ties, so a flawless order scores {best:.3f} here, and not 1."] * bool(best < 0.995)


def _worker_accuracy(ballots: Ballots, items: pl.DataFrame, gold: pl.DataFrame) -> pl.DataFrame:
    rows = items[ballots.item].with_columns(ballot=ballots.ballot, score=ballots.value).join(gold, on=KEY)
    by_ballot = _spearman_by(rows, "ballot")
    worker = ballots.worker_names.gather(ballots.worker[by_ballot["ballot"].cast(pl.Int64).to_numpy()])
    by_worker = by_ballot.with_columns(worker=worker).group_by("worker")
    return by_worker.agg(answers=pl.len(), accuracy=pl.col("spearman").mean().round(9)).sort("worker")


def _spearman_by(rows: pl.DataFrame, key: str) -> pl.DataFrame:
    rows = rows.filter(pl.col("rank").n_unique().over(key) > 1)
    names, group = codes(rows[key])
    values = spearman(group, rows["score"].to_numpy(), -rows["rank"].to_numpy())
    return pl.DataFrame({key: names, "spearman": values})
