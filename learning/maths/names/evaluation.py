"""Judging name matchers by rankings: the paper's Table 3, with intervals and significance tests."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import polars as pl

from aggregation.maths.rankings.gold import KEY, query_spearman
from labeling.errors import InputError
from learning.maths.names.league import comparisons, standings
from learning.maths.names.matchers import MATCHERS, score_names
from learning.maths.names.ranked_names import ranked_names
from learning.maths.names.training import FEW_QUERIES, held_out_scores

TRAINED = "trained"


@dataclass(frozen=True)
class MatcherEvaluation:
    """`reference` is `crowd` or `gold`.

    matchers: `reference, rank, matcher, spearman, low, high, queries`: the mean and its 95% interval.
    comparisons: `reference, better, worse, difference, low, high, queries, p_value, p_corrected, significant`.
    queries: `reference, matcher, query, spearman`, from which the other two are made.
    """

    matchers: pl.DataFrame
    comparisons: pl.DataFrame
    queries: pl.DataFrame
    notes: tuple[str, ...]

    def to_json(self) -> dict[str, Any]:
        return {
            "matchers": self.matchers.to_dicts(),
            "comparisons": self.comparisons.to_dicts(),
            "notes": list(self.notes),
        }


def evaluate_matchers(
    rankings: pl.DataFrame,
    *,
    gold: pl.DataFrame | None = None,
    scores: Mapping[str, pl.DataFrame] | None = None,
    matchers: Iterable[str] = MATCHERS,
    train: bool = False,
    seed: int = 0,
) -> MatcherEvaluation:
    """Rank matchers by mean Spearman correlation with the crowd's rankings, and with the gold.

    Rankings are `query, candidate, rank`, with `query_text` and `candidate_text` where the keys are not the
    names. `scores` are `query, candidate, score`, higher being better. `train` adds a matcher trained
    on these rankings, judged fold by fold.
    """
    scores, matchers = scores or {}, list(matchers)
    _check_names([*matchers, *scores, *[TRAINED] * train])
    crowd = ranked_names(rankings)
    truth = crowd.clear() if gold is None else _with_known_texts(ranked_names(gold), crowd)
    pairs = pl.concat([crowd, truth]).unique(KEY, keep="first", maintain_order=True).drop("rank")
    texts = pairs["query_text"], pairs["candidate_text"]

    notes: list[str] = []
    scored = {name: pairs.with_columns(score=score_names(*texts, name)) for name in matchers}
    scored |= {name: _uploaded(name, table, pairs, notes) for name, table in scores.items()}
    if train and crowd["query_text"].n_unique() >= FEW_QUERIES:
        scored[TRAINED] = pairs.with_columns(score=held_out_scores(crowd, pairs, seed))
        notes.append(f"'{TRAINED}' scored each query with a model that was trained on other queries only.")
    elif train:
        notes.append(f"A trained matcher is judged once {FEW_QUERIES} queries are ranked.")

    queries = pl.concat(
        query_spearman(table, ranked).select(
            reference=pl.lit(reference), matcher=pl.lit(name), query="query", spearman="spearman"
        )
        for reference, ranked in (("crowd", crowd), ("gold", truth))
        for name, table in scored.items()
    )
    if queries.is_empty():
        notes.append("No query has two candidates with different ranks, so the matchers cannot be judged.")
    elif (count := queries["query"].n_unique()) < FEW_QUERIES:
        notes.append(f"Only {count} queries can be judged, so only large differences will show.")
    table = standings(queries)
    return MatcherEvaluation(table, comparisons(queries, table), queries, tuple(notes))


def _check_names(names: list[str]) -> None:
    if not names:
        raise InputError("There is no matcher to evaluate.")
    if repeated := [name for name in names if names.count(name) > 1]:
        raise InputError(f"Two matchers are called '{repeated[0]}'. Give yours another name.")


def _with_known_texts(gold: pl.DataFrame, crowd: pl.DataFrame) -> pl.DataFrame:
    """Gold may give keys alone, whose names the rankings have."""
    for key in KEY:
        gold = gold.update(crowd.select(key, f"{key}_text").unique(key, keep="first"), on=key)
    return gold


def _uploaded(name: str, table: pl.DataFrame, pairs: pl.DataFrame, notes: list[str]) -> pl.DataFrame:
    if missing := {*KEY, "score"} - set(table.columns):
        raise InputError(f"The scores of '{name}' have no '{min(missing)}' column.")
    given = table.select(*KEY, pl.col("score").cast(pl.Float64).fill_nan(None)).drop_nulls().unique(maintain_order=True)
    if len(twice := given.filter(pl.struct(KEY).is_duplicated())):
        query, candidate, _ = twice.row(0)
        raise InputError(f"'{name}' gives candidate '{candidate}' of query '{query}' two different scores.")
    scored = pairs.join(given, on=KEY, how="left").filter(pl.col("score").is_not_null().any().over("query"))
    if scored.is_empty() and len(pairs):
        raise InputError(f"The scores of '{name}' name none of the ranked pairs. Check their queries and candidates.")
    if left_out := pairs["query"].n_unique() - scored["query"].n_unique():
        notes.append(f"'{name}' has no scores for {left_out} queries, and is compared on the others.")
    if blanks := scored["score"].null_count():
        notes.append(f"'{name}' has no score for {blanks} candidates; they count as its worst matches.")
    return scored.with_columns(pl.col("score").fill_null(float("-inf")))
