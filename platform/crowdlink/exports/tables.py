"""The tables that a project offers, each as batches of rows with the requester's own ids."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import polars as pl

from aggregation.results import required_run, result_table
from crowdlink.exports.entity_tables import (
    beside_entities,
    golden_rows,
    match_rows,
    named_result,
    since_upgrade,
    successors,
    unmatched_rows,
)
from labeling.contents.candidates import SIDES, as_in_files
from labeling.contents.resolved import deduplicated, with_entities
from labeling.errors import ConflictError
from labeling.hits.kinds import ENTITIES, RANKINGS, goal_of
from labeling.items.fetching.requests import can_fetch, fetch_failures
from labeling.models import Project
from labeling.projects.frames.answers import exported_answers
from labeling.projects.frames.items import candidates_of, original_batches, roster_of
from labeling.projects.frames.stored import given_gold
from labeling.tables.writers import Batches


@dataclass(frozen=True)
class ExportTable:
    description: str
    read: Callable[[Project], pl.DataFrame | Batches]
    applies_to: Callable[[Project], bool] = lambda project: True
    needs_run: bool = True


def _result(name: str, project: Project) -> pl.DataFrame:
    return result_table(required_run(project), name)


def _gold(project: Project) -> pl.DataFrame:
    if (gold := given_gold(project)) is None:
        raise ConflictError("The project has no gold. Upload some, or give a column the role of truth.")
    if goal_of(project) is RANKINGS:
        return as_in_files(gold.join(candidates_of(project), on=SIDES, maintain_order="left"))
    return roster_of(project).named(gold)


def _evaluation_set(project: Project) -> pl.DataFrame:
    return _result("rankings", project).drop("score", "confidence", strict=False)


def _has_rankings(project: Project) -> bool:
    return goal_of(project) is RANKINGS


def _has_entities(project: Project) -> bool:
    return goal_of(project) is ENTITIES


TABLES = {
    "entities": ExportTable("The entity of each item", partial(named_result, "entities"), _has_entities),
    "resolved": ExportTable(
        "Your table, with an entity column added", partial(beside_entities, with_entities), _has_entities
    ),
    "deduplicated": ExportTable(
        "Your table, with one row for each entity", partial(beside_entities, deduplicated), _has_entities
    ),
    "golden": ExportTable("One row for each entity, with the best value of each column", golden_rows, _has_entities),
    "matches": ExportTable("Each row beside the rows that it matches", match_rows, _has_entities),
    "unmatched": ExportTable("The rows that have no match", unmatched_rows, _has_entities),
    "changes": ExportTable(
        "The entities that the latest run found new, changed, merged, split or gone",
        partial(since_upgrade, "changes"),
        _has_entities,
    ),
    "retired": ExportTable("Each entity id that is no longer used, and its successor", successors, _has_entities),
    "pairs": ExportTable("The consensus on each pair that was asked", partial(named_result, "pairs"), _has_entities),
    "rankings": ExportTable("Each query's candidates, best first", partial(_result, "rankings"), _has_rankings),
    "evaluation-set": ExportTable("The crowd's ranks, to judge name matchers by", _evaluation_set, _has_rankings),
    "workers": ExportTable("The quality of each worker", partial(_result, "workers")),
    "answers": ExportTable("Every answer, as it was given", exported_answers, needs_run=False),
    "items": ExportTable("Your table, as it was uploaded", original_batches, needs_run=False),
    "gold": ExportTable(
        "The known truth",
        _gold,
        lambda project: bool(project.columns_with("truth")) or project.files.filter(holds="gold", kept=True).exists(),
        needs_run=False,
    ),
    "fetch-failures": ExportTable(
        "Pages that could not be fetched, and why", fetch_failures, can_fetch, needs_run=False
    ),
}


def tables_of(project: Project) -> dict[str, ExportTable]:
    return {name: table for name, table in TABLES.items() if table.applies_to(project)}
