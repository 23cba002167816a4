"""Storing checked items. New ones are staged above the project's count, and all become visible at once."""

from collections.abc import Iterable
from dataclasses import asdict
from itertools import chain

import polars as pl
from django.db import connection

from labeling.contents.origins import Layout
from labeling.errors import ConflictError
from labeling.items.fetching.requests import fetch_if_only_urls
from labeling.items.imports.changes import Changes
from labeling.items.imports.replacing import clear_items
from labeling.items.leaving import lapse_imported_answers, set_gone
from labeling.models import Item, Project
from labeling.projects import life
from labeling.projects.frames.items import note_edits, roles_of
from labeling.projects.searching import reindex, unindex
from labeling.runtime.bulk import BATCH_ROWS, delete_in_batches, giving_way, insert_rows, refresh_statistics
from labeling.runtime.jobs.attempts import Attempt


def store_items(
    attempt: Attempt, layout: Layout, place: int, new: Iterable[pl.DataFrame], count: int, changes: Changes
) -> None:
    """`new` has `count` rows of `key, block, data`, for the source at this place."""
    project = attempt.project
    row = Project.objects.filter(pk=project.pk)
    if attempt.params.get("replace"):
        clear_items(attempt)
    touched = pl.concat(rows["number"] for rows in (changes.edited, changes.rewritten, changes.removed))
    if is_edited := not touched.is_empty():
        note_edits(project, touched)
    kind, before, edition = project.kind, roles_of(project), project.edition + is_edited
    end = _insert(attempt, chain([changes.rewritten], new), count + changes.rewritten.height, place, edition)
    _edit(attempt, changes.edited, place, edition)
    with attempt.publishing():
        life.lock(project)
        if project.kind != kind:
            raise ConflictError("The kind of task was changed during the import. Upload the file again.")
        if not is_edited and end == project.item_count and layout.roles == before:
            return
        life.settle_items(project)
        # A role that was changed during the import stands.
        roles = layout.roles | {name: role for name, role in roles_of(project).items() if role != before.get(name)}
        project.columns = [{"name": name, "role": role} for name, role in roles.items()]
        origins = list(map(asdict, layout.origins))
        row.update(item_count=end, columns=project.columns, origins=origins, edition=project.edition + is_edited)
        set_gone(project, [*changes.removed["number"], *changes.rewritten["number"]])
        set_gone(project, changes.edited.filter("gone")["number"].to_list(), gone=False)
        lapse_imported_answers(project, changes.rewritten["key"])
        life.outdate_results(project)
        if end > project.item_count or changes.edited["differs"].any():
            life.reopen(project)
        fetch_if_only_urls(project)


def _insert(attempt: Attempt, parts: Iterable[pl.DataFrame], count: int, place: int, edition: int) -> int:
    """Returns the number after the last."""
    project = attempt.project
    first = number = project.item_count
    # An attempt that was killed may have left rows behind.
    delete_in_batches(Item.objects.filter(project=project, number__gte=first))
    unindex(project, first)
    for part in parts:
        for batch in part.select("block", "data", external_id="key").iter_slices(BATCH_ROWS):
            rows = batch.with_row_index("number", number).with_columns(
                project_id=project.pk, origin=place, edition=edition
            )
            with attempt.holding():
                insert_rows(Item, rows.columns, rows.iter_rows())
            number += batch.height
            attempt.progress(0.2 + 0.8 * (number - first) / count, f"Stored {number - first:,} of {count:,} items")
    refresh_statistics(Item, count)
    return number


def _edit(attempt: Attempt, edited: pl.DataFrame, place: int, edition: int) -> None:
    """These bear on no match, so they need not wait for the rest. An item that was erased meanwhile stays so."""
    sql = f"""
        UPDATE {Item._meta.db_table} SET data = %s, origin = %s, edition = COALESCE(%s, edition)
        WHERE project_id = %s AND number = %s AND external_id <> ''
    """
    for batch in edited.select("data", "differs", "number").iter_slices(BATCH_ROWS):
        rows = [(data, place, edition if differs else None, attempt.project.pk, n) for data, differs, n in batch.rows()]
        with attempt.holding(), giving_way(), connection.cursor() as cursor:
            life.lock(Project(pk=attempt.project.pk))
            cursor.executemany(sql, rows)
            reindex(attempt.project, batch["number"].to_list())
