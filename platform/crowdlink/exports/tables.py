"""The tables that a project offers, each as batches of rows with the requester's own ids."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import polars as pl

from aggregation.results import required_run, result_table
from labeling.errors import ConflictError
from labeling.hits.kinds import ENTITIES, RANKINGS, goal_of
from labeling.items.fetching.requests import can_fetch, fetch_failures
from labeling.models import Project
from labeling.projects.frames.answers import exported_answers
from labeling.projects.frames.items import candidates_of, ids_and_blocks, original_batches
from labeling.projects.frames.stored import given_gold
from labeling.tables.candidates import SIDES, as_in_files
from labeling.tables.resolved import deduplicated, in_order_of, with_entities
from labeling.tables.writers import Batches


@dataclass(frozen=True)
class ExportTable:
    description: str
    read: Callable[[Project], pl.DataFrame | Batches]
    applies_to: Callable[[Project], bool] = lambda project: True
    needs_run: bool = True


def _result(name: str, project: Project) -> pl.DataFrame:
    return result_table(required_run(project), name)


def _beside_entities(
    combine: Callable[[pl.DataFrame, pl.DataFrame], pl.DataFrame], project: Project
) -> Iterator[pl.DataFrame]:
    entities = in_order_of(ids_and_blocks(project)["id"], _result("entities", project))
    done = 0
    for cells in original_batches(project):
        yield combine(cells, entities.slice(done, cells.height))
        done += cells.height


def _gold(project: Project) -> pl.DataFrame:
    if (gold := given_gold(project)) is None:
        raise ConflictError("The project has no gold. Upload some, or give a column the role of truth.")
    if goal_of(project) is RANKINGS:
        return as_in_files(gold.join(candidates_of(project), on=SIDES, maintain_order="left"))
    return gold


def _evaluation_set(project: Project) -> pl.DataFrame:
    return _result("rankings", project).drop("score", "confidence", strict=False)


def _has_rankings(project: Project) -> bool:
    return goal_of(project) is RANKINGS


def _has_entities(project: Project) -> bool:
    return goal_of(project) is ENTITIES


TABLES = {
    "entities": ExportTable("The entity of each item", partial(_result, "entities"), _has_entities),
    "resolved": ExportTable(
        "Your table, with an entity column added", partial(_beside_entities, with_entities), _has_entities
    ),
    "deduplicated": ExportTable(
        "Your table, with one row for each entity", partial(_beside_entities, deduplicated), _has_entities
    ),
    "pairs": ExportTable("The consensus on each pair that was asked", partial(_result, "pairs"), _has_entities),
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
