"""Scoring pairs of names, and judging name matchers by rankings."""

from collections.abc import Mapping
from pathlib import Path

import polars as pl

from aggregation.maths.rankings import aggregate_rankings
from crowdlink.analysis.inputs import about, warn_of
from crowdlink.analysis.results import Frame, FrameKind, Results
from crowdlink.analysis.tables import with_texts
from crowdlink.charts import Bar, bar_chart
from labeling.contents.answers import read_answers
from labeling.contents.candidates import only_known, read_scores
from labeling.contents.gold import read_gold
from labeling.errors import InputError
from labeling.tables.formats.frames import is_pandas
from labeling.tables.reader import Source, read_table
from labeling.tables.table import Table
from learning.engine.settings import check_seed
from learning.maths import names
from learning.maths.names.matchers import Matcher


def match_names(pairs: Source, matcher: str | Path | Matcher = "auto") -> Frame:
    """The table of `query, candidate`, with a `score` from 0 to 1 added.

    `matcher` is the name of a built-in one, a trained one, or the path of its file.
    """
    if isinstance(matcher, Path) or (
        isinstance(matcher, str) and matcher not in names.MATCHERS and Path(matcher).is_file()
    ):
        with about(matcher, "matcher"):
            matcher = names.load_name_model(str(matcher))
    with about(pairs, "pairs"):
        table = read_table(pairs)
        queries, candidates = table.trimmed("query"), table.trimmed("candidate")
    if table is not pairs:
        warn_of(table.notes)
    scores = names.score_names(queries, candidates, matcher)
    if is_pandas(pairs):
        return pairs.iloc[(table.rows - 1).to_list()].assign(score=scores)
    if isinstance(pairs, pl.DataFrame):
        return pairs[table.rows - 1].with_columns(score=scores)
    ours = {column: name for name in ("query", "candidate", "score") if (column := table.find(name))}
    return table.cells.rename(ours).with_columns(score=scores)


def evaluate_matchers(
    rankings: Source,
    *,
    gold: Source = None,
    scores: Mapping[str, Source] | None = None,
    train: bool = False,
    seed: int = 0,
) -> Results:
    """Rank the built-in matchers, and those whose `scores` are given, by how well they agree with the rankings.

    `rankings` is `query, candidate, rank`, or workers' answers. The tables are `matchers`, `comparisons` and
    `queries`. `train` adds a matcher that is trained on the rankings, and judged on queries that it has not seen.
    """
    check_seed(seed)
    with about(rankings, "rankings"):
        table = read_table(rankings)
        crowd = _consensus(table, seed) if table.has("worker") else _ranks(table)
    notes = list(table.notes)
    truth, given = None, {}
    if gold is not None:
        with about(gold, "gold"):
            table = only_known(read_table(gold), crowd)
            truth = _ranks(table, crowd)
        notes += [f"Gold: {note}" for note in table.notes]
    for name, source in (scores or {}).items():
        with about(source, name):
            table = only_known(read_table(source), crowd)
            given[name] = read_scores(table, crowd)
        notes += [f"{name}: {note}" for note in table.notes]
    found = names.evaluate_matchers(crowd, gold=truth, scores=given, train=train, seed=seed)
    league = found.matchers.filter(reference="crowd").select("matcher", "spearman", "low", "high").rows()
    title = "Mean Spearman correlation with the rankings"
    return Results(
        {"matchers": found.matchers, "comparisons": found.comparisons, "queries": found.queries},
        f"{title}: {', '.join(f'{name} {mean:.3f}' for name, mean, *_ in league) or 'none'}.",
        (*notes, *found.notes),
        FrameKind.of(rankings, gold),
        {"matchers": bar_chart([Bar(*row) for row in league], title=title)},
    )


def _consensus(table: Table, seed: int) -> pl.DataFrame:
    table.require("query")
    answers = read_answers(table).counted().frame
    return with_texts(aggregate_rankings(answers, seed=seed), answers)


def _ranks(table: Table, known: pl.DataFrame | None = None) -> pl.DataFrame:
    ranks = read_gold(table, candidates=known) if table.find("query", "query_id") else None
    if ranks is None or ranks.layout != "rankings":
        raise InputError("Rankings need the columns query,candidate,rank.")
    return ranks.frame
