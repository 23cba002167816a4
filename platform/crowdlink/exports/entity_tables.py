"""The tables that join a run's entities with the items as they are now."""

from collections.abc import Callable, Iterator

import polars as pl

from aggregation.results import required_run, result_table, retired_ids
from labeling.contents.matches import SIDES, matches, unmatched
from labeling.contents.resolved import in_order_of
from labeling.errors import ConflictError
from labeling.maths.items import codes_in
from labeling.models import Project
from labeling.projects.frames.items import item_table, roster_of, table_batches
from labeling.projects.golden import overrules_of, rules_of


def named_result(name: str, project: Project) -> pl.DataFrame:
    """Without the rows of items that were removed since the run."""
    table = result_table(required_run(project), name)
    if not (project.gone_count or project.columns_with("source") or len(project.origins) > 1):
        return table
    return (roster := roster_of(project)).named(roster.about(table))


def beside_entities(
    combine: Callable[[pl.DataFrame, pl.DataFrame], pl.DataFrame], project: Project
) -> Iterator[pl.DataFrame]:
    entities = result_table(required_run(project), "entities").with_columns(members=pl.len().over("entity")).sort("id")
    for table in table_batches(project):
        # A join would go through all the entities for each batch.
        near = entities[entities["id"].search_sorted(table.ids).clip(upper_bound=entities.height - 1).unique()]
        yield combine(table.original(), in_order_of(table.ids, near if entities.height else entities))


def match_rows(project: Project) -> pl.DataFrame:
    table = item_table(project)
    pairs = table.roster.about(since_upgrade("matches", project))
    return matches(table, pairs.with_columns(pl.Series(side, codes_in(table.ids, pairs[side])) for side in SIDES))


def unmatched_rows(project: Project) -> pl.DataFrame:
    return unmatched(item_table(project), result_table(required_run(project), "entities"))


def golden_rows(project: Project) -> pl.DataFrame:
    # Imported here, since it brings SciPy, which slows the web server's start.
    from learning.maths.golden import golden_records

    entities = result_table(required_run(project), "entities")
    return golden_records(item_table(project), entities, rules_of(project), overrules_of(project))


def since_upgrade(name: str, project: Project) -> pl.DataFrame:
    if not (run := required_run(project)).tables.filter(name=name).exists():
        raise ConflictError(f"The latest run is from before there was a table of {name}. Start a new run.")
    return result_table(run, name)


def successors(project: Project) -> pl.DataFrame:
    return retired_ids(required_run(project)).select("entity", "successor").unique(maintain_order=True)
