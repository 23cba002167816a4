"""Importing items. The whole file is checked before a row is stored, and the rows become visible at once."""

import tempfile
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

import polars as pl

from labeling.crowd.quality.checks import replace_checks
from labeling.errors import ConflictError, quoted
from labeling.hits.kinds import ENTITIES, KINDS, RANKINGS, goal_of
from labeling.items.fetching.requests import fetch_if_only_urls
from labeling.items.imports.uploads import job_file
from labeling.models import Item, Project
from labeling.projects import life
from labeling.projects.frames.items import ids_and_blocks, roles_of
from labeling.runtime.bulk import BATCH_ROWS, delete_in_batches, insert_rows, refresh_statistics
from labeling.runtime.jobs.attempts import Attempt, job_handler
from labeling.tables.candidates import read_candidates
from labeling.tables.items import REPEATED_ID, item_ids
from labeling.tables.reader import File, read_batches, read_table
from labeling.tables.roles import Roles, column_with, guess_roles, role_notes, roles_beside, sample_of
from labeling.tables.table import Table, column_key


@job_handler("import-items")
def import_items(attempt: Attempt) -> None:
    with job_file(attempt) as file:
        {ENTITIES: _import_records, RANKINGS: _import_candidates}[goal_of(attempt.project)](attempt, file)


def _import_records(attempt: Attempt, file: File) -> None:
    with tempfile.TemporaryDirectory() as folder:
        checked = _checked_items(attempt, file, Path(folder))
        _store(attempt, map(pl.read_parquet, checked.parts), checked.count, checked.roles, checked.notes)


def _import_candidates(attempt: Attempt, file: File) -> None:
    table = read_table(file)
    add_candidates(attempt, read_candidates(table, KINDS[attempt.project.kind].most_candidates), table.notes)


def add_candidates(attempt: Attempt, names: pl.DataFrame, notes: Iterable[str] = ()) -> None:
    """Store keyed names as a ranking project's items."""
    known = names["query"].filter(names["query"].is_in(_earlier_ids(attempt)["block"].implode()))
    if len(known):
        raise ConflictError(f"The project has the query {quoted(known[0])} already. Upload only new queries.")
    cells = names.select(query="query_text", candidate="candidate_text")
    rows = _item_rows(names["candidate"], names["query"], cells)
    _store(attempt, [rows], names.height, dict.fromkeys(cells.columns, "shown"), notes)


@dataclass
class _Checked:
    """A file's items, waiting on disk so that memory does not grow with their number."""

    roles: Roles
    parts: list[Path] = field(default_factory=list)
    count: int = 0
    notes: list[str] = field(default_factory=list)


def _checked_items(attempt: Attempt, file: File, folder: Path) -> _Checked:
    earlier_ids = _earlier_ids(attempt)["id"]
    checked = _Checked({} if attempt.params["replace"] else roles_of(attempt.project))
    is_first = not checked.roles
    _with_roles(sample_of(file), checked.roles, attempt.params["roles"])
    checked.notes += role_notes(checked.roles, attempt.params["roles"]) if is_first else []
    seen = []
    for raw in read_batches(file):
        batch = _with_roles(raw, checked.roles, {})
        ids = item_ids(batch, column_with(checked.roles, "id"), first=len(earlier_ids) + checked.count + 1)
        block = column_with(checked.roles, "block")
        blocks = batch.trimmed(block) if block else pl.repeat("", len(batch), eager=True)
        checked.parts.append(folder / f"{len(checked.parts)}.parquet")
        _item_rows(ids, blocks, batch.cells).write_parquet(checked.parts[-1], compression="lz4", statistics=False)
        checked.count += len(batch)
        # A copy, since a slice of text would keep its whole batch in memory.
        seen.append(Table(("" + ids).to_frame("id"), batch.rows.cast(pl.Int32), batch.notes))
        attempt.progress(0.1, f"Checked {checked.count:,} rows")
    whole = Table.joined(seen)
    ids = whole.cells["id"]
    whole.refuse_repeats([ids], REPEATED_ID, id=ids)
    whole.refuse(ids.is_in(earlier_ids.implode()), "the id {id} is a duplicate of one in the project.", id=ids)
    checked.notes += whole.notes
    return checked


def _with_roles(table: Table, roles: Roles, told: Roles) -> Table:
    """The table under the spellings that the project knows. Columns that are new to `roles` are added to it."""
    spelled = {column_key(name): name for name in roles}
    table = replace(table, cells=table.cells.rename(lambda name: spelled.get(column_key(name), name)))
    roles |= guess_roles(table, roles_beside(table, roles, told))
    return table


def _item_rows(ids: pl.Series, blocks: pl.Series, cells: pl.DataFrame) -> pl.DataFrame:
    return pl.DataFrame({"external_id": ids, "block": blocks, "data": cells.to_struct().struct.json_encode()})


def _earlier_ids(attempt: Attempt) -> pl.DataFrame:
    project = attempt.project
    if not attempt.params["replace"]:
        return ids_and_blocks(project)
    built_on = (project.runs.all(), project.decisions.all(), project.files.filter(kept=True))
    if project.state != Project.State.DRAFT or any(rows.exists() for rows in built_on):
        raise ConflictError("Items can be replaced only before launch, gold and answers. Start a new project.")
    return ids_and_blocks(Project(pk=project.pk))


def _store(attempt: Attempt, parts: Iterable[pl.DataFrame], count: int, roles: Roles, notes: Iterable[str]) -> None:
    project = attempt.project
    row = Project.objects.filter(pk=project.pk)
    with attempt.holding():
        if attempt.params["replace"]:
            replace_checks(project, [])
            row.update(item_count=0, columns=[])
            project.refresh_from_db()
    first = number = project.item_count
    # An attempt that was killed may have left rows behind.
    delete_in_batches(Item.objects.filter(project=project, number__gte=first))
    for part in parts:
        for batch in part.iter_slices(BATCH_ROWS):
            rows = batch.with_row_index("number", number).with_columns(project_id=project.pk)
            with attempt.holding():
                insert_rows(Item, rows.columns, rows.iter_rows())
            number += batch.height
            attempt.progress(0.2 + 0.8 * (number - first) / count, f"Stored {number - first:,} of {count:,} items")
    refresh_statistics(Item, count)
    attempt.result = {"rows": count, "notes": list(notes)}
    with attempt.publishing():
        kind = project.kind
        life.lock(project)
        if project.kind != kind:
            raise ConflictError("The kind of task was changed during the import. Upload the file again.")
        # A role that was changed during the import stands.
        project.columns = [{"name": name, "role": role} for name, role in (roles | roles_of(project)).items()]
        row.update(item_count=number, columns=project.columns)
        life.outdate_results(project)
        life.reopen(project)
        fetch_if_only_urls(project)
