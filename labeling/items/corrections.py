"""Correcting the cells of one item. It is a job, so that it takes its turn among the imports."""

from collections.abc import Mapping

import polars as pl

from labeling.errors import ConflictError, InputError, listed, quoted
from labeling.hits.kinds import ENTITIES, require_goal
from labeling.items.imports.changes import ROWS, compared
from labeling.items.imports.storing import store_items
from labeling.models import Item, Job, Project
from labeling.projects.frames.items import layout_of, table_of
from labeling.runtime.jobs.attempts import Attempt, job_handler
from labeling.runtime.jobs.queue import enqueue
from labeling.tables import limits
from labeling.tables.table import column_key

CORRECT_JOB = "correct-item"


def correctable_columns(project: Project, item: Item) -> list[str]:
    """Those of the item's source, apart from what names the item."""
    return table_of(project, [item]).source_columns()[item.origin]


def request_correction(project: Project, item: Item, cells: Mapping[str, str]) -> Job:
    """Columns that are not named stay as they are. The job's result has `changes`, as an import's has."""
    require_goal(project, ENTITIES)
    known = {column_key(name): name for name in correctable_columns(project, item)}
    if not cells or (unknown := [name for name in cells if column_key(name) not in known]):
        cause = f"The item has no column {quoted(unknown[0])} to correct." if cells else "Give the cells to change."
        raise InputError(f"{cause} It has {listed(list(known.values()))}.")
    if max(map(len, cells.values())) > limits.CELL_CHARACTERS:
        raise limits.cell_too_long(1)
    cells = {known[column_key(name)]: cell.replace("\0", "") for name, cell in cells.items()}
    return enqueue(CORRECT_JOB, project, {"key": item.external_id, "cells": cells})


@job_handler(CORRECT_JOB)
def correct_item(attempt: Attempt) -> None:
    project = attempt.project
    item = Item.visible(project).filter(Item.has_key(project, [attempt.params.get("key", "")])).first()
    if item is None:
        raise ConflictError("The item was removed before it could be corrected.")
    layout, rows = layout_of(project), pl.DataFrame([(item.number, item.external_id, False)], ROWS, orient="row")
    given = pl.DataFrame([attempt.params["cells"]])
    changes = compared(project, layout.roles, rows, table_of(project, [item]).cells, given)
    attempt.result = {"rows": 1, "notes": [], "changes": changes.counts(0)}
    store_items(attempt, layout, item.origin, [], 0, changes)
