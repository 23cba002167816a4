"""Importing items. The whole file is checked before a row is stored."""

import tempfile
from collections.abc import Iterable
from pathlib import Path

import polars as pl

from labeling.contents.candidates import read_candidates
from labeling.contents.origins import Layout
from labeling.errors import ConflictError, quoted
from labeling.hits.kinds import ENTITIES, KINDS, RANKINGS, goal_of
from labeling.items.imports.changes import Changes, as_json
from labeling.items.imports.records import checked_records
from labeling.items.imports.replacing import check_replaceable
from labeling.items.imports.storing import store_items
from labeling.items.imports.trials import end_if_trial
from labeling.items.imports.uploads import job_file, staged_upload
from labeling.models import Project
from labeling.projects.frames.items import ids_and_blocks
from labeling.runtime.jobs.attempts import Attempt, job_handler
from labeling.tables.reader import File, read_table


@job_handler("import-items")
def import_items(attempt: Attempt) -> None:
    with job_file(attempt) as file:
        {ENTITIES: _import_records, RANKINGS: _import_candidates}[goal_of(attempt.project)](attempt, file)


def _import_records(attempt: Attempt, file: File) -> None:
    name = staged_upload(attempt.project, attempt.params["upload"]).name
    with tempfile.TemporaryDirectory() as folder:
        checked = checked_records(attempt, _as_found(attempt), file, name, Path(folder))
        arrival, new = checked.arrival, checked.keys.count()
        attempt.result = {
            "rows": len(checked.keys),
            "notes": checked.notes,
            "source": arrival.origin.name,
            "changes": checked.changes.counts(new),
        }
        end_if_trial(attempt)
        store_items(attempt, arrival.layout, arrival.place, checked.new_rows(), new, checked.changes)


def _import_candidates(attempt: Attempt, file: File) -> None:
    table = read_table(file)
    add_candidates(attempt, read_candidates(table, KINDS[attempt.project.kind].most_candidates), table.notes)


def add_candidates(attempt: Attempt, names: pl.DataFrame, notes: Iterable[str] = ()) -> None:
    """Store keyed names as a ranking project's items."""
    known = names["query"].filter(names["query"].is_in(ids_and_blocks(_as_found(attempt))["block"].implode()))
    if len(known):
        raise ConflictError(f"The project has the query {quoted(known[0])} already. Upload only new queries.")
    cells = names.select(query="query_text", candidate="candidate_text")
    rows = names.select(key="candidate", block="query", data=as_json(cells))
    attempt.result = {"rows": names.height, "notes": list(notes)}
    end_if_trial(attempt)
    store_items(attempt, Layout(dict.fromkeys(cells.columns, "shown")), 0, [rows], names.height, Changes())


def _as_found(attempt: Attempt) -> Project:
    """The project as the file will find it: empty, if its items are being replaced."""
    project = attempt.project
    if not attempt.params["replace"]:
        return project
    check_replaceable(project)
    return Project(pk=project.pk)
