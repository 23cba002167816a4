"""A ranking project's run: the consensus, its comparison with gold, the matchers' league and a trained matcher."""

from typing import Any

import polars as pl

from aggregation.maths.rankings import aggregate_rankings, compare_with_gold
from aggregation.models import QueryRanking
from aggregation.publishing import StagedRun
from aggregation.review import decided_rankings
from crowdlink.pipeline.extras import optional
from crowdlink.pipeline.review_rows import ranking_rows
from crowdlink.pipeline.uncounted import with_uncounted_rankers
from labeling.contents.candidates import SIDES, as_in_files
from labeling.crowd.quality.checks import items_used
from labeling.projects.frames.items import candidates_of
from labeling.projects.frames.stored import gold_frame, matcher_scores
from learning.inputs import Inputs
from learning.maths.authors import authorship, models_in, only_models
from learning.maths.names import MATCHERS, evaluate_matchers, train_name_model
from learning.maths.names.evaluation import TRAINED

RANKED = pl.Schema(
    {
        "query": pl.String(),
        "candidate": pl.String(),
        "rank": pl.Int64(),
        "score": pl.Float64(),
        "confidence": pl.Float64(),
    }
)
WORKERS = pl.Schema({"worker": pl.String(), "answers": pl.Int64(), "quality": pl.Float64()})


def stage_rankings(staged: StagedRun, inputs: Inputs) -> dict[str, Any]:
    """Stage everything, and return the run's summary."""
    project, answers = inputs.project, inputs.answers
    names = candidates_of(project).with_row_index("number")
    inputs.progress(0.1, "Finding the consensus")
    consensus = aggregate_rankings(answers, seed=project.seed) if answers.height else None
    crowd = consensus.rankings if consensus else pl.DataFrame(schema=RANKED)
    certain = _certain(names, decided_rankings(project))
    rankings = pl.concat([crowd.join(certain, on="query", how="anti"), certain], how="vertical_relaxed")
    rankings = rankings.join(names, on=SIDES).sort("query", "rank", "candidate")
    queries = certain.group_by("query").agg(confidence=1.0)
    if consensus:
        queries = pl.concat([queries, consensus.queries.join(queries, on="query", how="anti").select(queries.columns)])
    workers = consensus.workers if consensus else pl.DataFrame(schema=WORKERS)
    staged.add_table("rankings", as_in_files(rankings.drop("number")))
    staged.add_table("workers", with_uncounted_rankers(workers, inputs))
    staged.add_rows(QueryRanking, ranking_rows(rankings, queries, answers))

    notes = list(consensus.notes) if consensus else ["No worker has answered yet."]
    if consensus:
        if unanswered := names["query"].n_unique() - queries.height:
            notes.append(f"Queries that have no answer yet are left out: {unanswered:,}.")
        inputs.progress(0.3, "Judging the name matchers")
        with optional("report", notes):
            staged.run.report = _report(inputs, rankings, names)
        inputs.progress(0.8, "Training the name matcher")
        with optional("trained matcher", notes):
            model = train_name_model(rankings, seed=project.seed).noting(authorship(models_in(inputs.answers)))
            file = staged.add_file(model.to_bytes(), "auto")
            staged.run.trained_models.create(method="auto", file=file, metrics=model.metadata)
            notes += model.notes
    return {
        "notes": notes,
        "answers": int(workers["answers"].sum()),
        "agreement": workers["quality"].mean(),
        "estimated_quality": None if only_models(answers) else queries["confidence"].mean(),
        "queries": queries.height,
    }


def _certain(names: pl.DataFrame, decided: dict[str, list[int]]) -> pl.DataFrame:
    """The orders that need no crowd: the requester's own, and those of a lone candidate."""
    lone = names.filter(pl.len().over("query") == 1, ~pl.col("query").is_in(list(decided)))
    orders = pl.Series([*decided.values(), *([number] for number in lone["number"])], dtype=pl.List(pl.UInt32))
    rank, size = pl.int_range(1, pl.len() + 1).over("query"), pl.len().over("query")
    in_order = names[orders.explode().drop_nulls()]
    return in_order.select(*SIDES, rank=rank, score=(size + 1) / 2 - rank, confidence=1.0).cast(RANKED)


def _report(inputs: Inputs, rankings: pl.DataFrame, names: pl.DataFrame) -> dict[str, Any]:
    project, report = inputs.project, {}
    gold = gold_frame(project)
    if gold is not None:
        # Queries that screened the workers have shaped the consensus, so they do not judge it.
        screened = names.filter(pl.col("number").is_in(list(items_used(project))))
        report["gold"] = compare_with_gold(inputs.answers, gold.join(screened, on="query", how="anti"))
        gold = gold.select(*SIDES, "rank").join(names, on=SIDES)
    scores = {
        f"{name} (uploaded)" if name in (*MATCHERS, TRAINED) else name: frame
        for name, frame in matcher_scores(project).items()
    }
    matchers = evaluate_matchers(rankings, gold=gold, scores=scores, train=True, seed=project.seed)
    return report | {"matchers": matchers.to_json()}
