"""From answers of any layout to a consensus."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple, Unpack

from aggregation.maths.pairs.votes import Votes, item_ids_of
from aggregation.maths.rankings import aggregate_rankings, aggregate_ratings
from crowdlink.analysis.inputs import (
    Columns,
    about,
    bare_items,
    item_table,
    own_tables,
    roles_in,
)
from crowdlink.analysis.results import FrameKind, Results, counted
from crowdlink.analysis.tables import entity_table, named_backwards, pair_table, ranking_table, worker_table
from labeling.contents.answers import Answers, answer_layout, read_answers
from labeling.contents.candidates import read_candidates
from labeling.contents.items import ItemTable
from labeling.errors import InputError
from labeling.maths.arrays import Bools, Progress, no_progress
from labeling.maths.guide import Guide
from labeling.maths.items import Items
from labeling.tables.reader import Source, read_table
from learning.engine.settings import Settings
from learning.engine.workflow import Workflow
from learning.maths.authors import models_in, with_model_mark


def aggregate(
    answers: Source,
    items: Source = None,
    *,
    method: str = "auto",
    mapping: Mapping[str, str] | None = None,
    duplicate_free: Sequence[str] = (),
    prefer: str = "balance",
    seed: int = 0,
    progress: Progress = no_progress,
    **columns: Unpack[Columns],
) -> Results:
    """Turn many workers' answers into one result, and score the workers.

    Votes on pairs and groupings give the tables `pairs`, `entities` and `workers`. With `items`, their content
    counts too, and there are `resolved` and `deduplicated` as well. Rankings give `rankings` and `workers`, and
    ratings of items `ratings` and `workers`.

    `mapping` names the answers' column for each of ours, and `duplicate_free` the sources with no duplicates.
    `prefer` is `precision` if a false merge is worse than a missed match, and `recall` if it is the other way round.
    """
    settings = Settings(method, tuple(duplicate_free), prefer, seed=seed)
    if items is None and (roles_in(columns) or Guide.of(columns) or duplicate_free):
        raise InputError("Options about columns and sources describe the items. Give the items too.")
    progress(0, "Reading")
    given, table = read_inputs(answers, items, mapping, columns)
    notes = [*given.notes, *(table.notes if table else ())]
    progress(0.1, "Aggregating")
    models = models_in(given.frame)
    if given.layout == "rankings":
        results = _rankings(given, method, seed)
    elif given.layout == "ratings":
        results = _ratings(given, method, seed)
    else:
        voting = _Voting.of(given, table)
        # As text, the votes take more memory than all the work on them that follows.
        roster = given.roster
        del given
        results = _entities(voting, table, settings, progress)
        results = results.named_by(roster) if roster else results
    kind = FrameKind.of(answers, items, id_column=columns.get("id_column"))
    tables = results.tables | {"workers": with_model_mark(results.tables["workers"], models)}
    return replace(results, tables=tables, notes=tuple(dict.fromkeys([*notes, *results.notes])), kind=kind)


def read_inputs(
    answers: Source, items: Source, mapping: Mapping[str, str] | None, columns: Columns
) -> tuple[Answers, ItemTable | None]:
    """The answers that count, checked against the items. For rankings, the items are the candidates."""
    with about(answers, "answers"):
        typed = read_table(answers)
        is_ranking = items is not None and answer_layout(typed, mapping) == "rankings"
    with about(items, "items"):
        candidates = read_candidates(items) if is_ranking else None
    table = None if items is None or is_ranking else item_table(items, columns)
    with about(answers, "answers"):
        return read_answers(typed, mapping, ids=table.roster if table else None, candidates=candidates).counted(), table


class _Voting(NamedTuple):
    items: Items
    votes: Votes
    backwards: Bools

    @classmethod
    def of(cls, answers: Answers, table: ItemTable | None) -> "_Voting":
        items = table.items() if table else bare_items(item_ids_of(answers.frame))
        votes = Votes.from_frame(answers.frame, items.ids)
        return cls(items, votes, named_backwards(items, votes.pairs, answers.frame))


def _entities(voting: _Voting, table: ItemTable | None, settings: Settings, progress: Progress) -> Results:
    items, votes, backwards = voting
    flow = Workflow(items, votes, settings, progress=progress).screened()
    resolution = flow.resolution
    if flow.left_out:
        backwards = backwards[votes.pairs.find(flow.votes.pairs.left, flow.votes.pairs.right)]
    tables = {
        "pairs": pair_table(items, resolution, backwards),
        "entities": entity_table(items, resolution.entities),
        "workers": worker_table(votes, resolution.consensus, flow.left_out),
    }
    summary = (
        f"{counted(votes.n_workers, 'worker')} voted on {counted(len(votes.pairs), 'pair')}, "
        f"with {counted(int(resolution.consensus.same.sum()), 'match', 'matches')}. "
        f"Found {counted(resolution.entities.count, 'entity', 'entities')} among {counted(len(items), 'item')}."
    )
    if table is None:
        return Results(tables, summary, resolution.notes)
    if settings.method == "auto":
        summary += f"\n{flow.estimate.words()}"
    return Results(tables | own_tables(table, tables["entities"]), summary, flow.notes)


def _rankings(answers: Answers, method: str, seed: int) -> Results:
    consensus = aggregate_rankings(answers.frame, method=method, seed=seed)
    summary = (
        f"{counted(consensus.workers.height, 'worker')} ranked {counted(consensus.rankings.height, 'candidate')} "
        f"for {counted(consensus.queries.height, 'query', 'queries')}."
    )
    tables = {"rankings": ranking_table(consensus, answers.frame), "workers": consensus.workers}
    return Results(tables, summary, consensus.notes)


def _ratings(answers: Answers, method: str, seed: int) -> Results:
    consensus = aggregate_ratings(answers.frame, method=method, seed=seed)
    summary = f"{counted(consensus.workers.height, 'worker')} rated {counted(consensus.ratings.height, 'item')}."
    return Results({"ratings": consensus.ratings, "workers": consensus.workers}, summary, consensus.notes)
