"""Checking a file of records or web pages against the project, before anything is stored."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import polars as pl

from labeling.contents.edits import content_columns, same_rows
from labeling.contents.items import REPEATED_ID
from labeling.contents.roster import new_keys
from labeling.items.imports.arrival import Arrival, arrival_of, items_sample
from labeling.items.imports.changes import Changes, as_json, blocks_in, compared, held_rows
from labeling.items.imports.late_secrets import with_late_secrets
from labeling.models import Item, Project
from labeling.projects.frames.items import numbered_cells
from labeling.runtime.jobs.attempts import Attempt
from labeling.tables.reader import File, read_batches
from labeling.tables.table import Table

HELD_ALREADY = (
    "the id {id} is a duplicate of one in the project. "
    "Import a newer export as an update, and another list under a source name of its own."
)


@dataclass(frozen=True)
class Checked:
    """A file's cells wait on disk, so that memory does not grow with the number of new rows."""

    arrival: Arrival
    parts: list[Path]
    keys: pl.Series
    """For each row of the file: its key if it is new, and else null."""
    changes: Changes
    notes: list[str]

    def new_rows(self) -> Iterator[pl.DataFrame]:
        """`key, block, data`"""
        for keys, cells in _beside(self.keys, self.parts):
            cells = cells.filter(keys.is_not_null())
            blocks = blocks_in(cells, self.arrival.layout.roles)
            yield pl.DataFrame({"key": keys.drop_nulls(), "block": blocks, "data": as_json(cells)})


def checked_records(attempt: Attempt, project: Project, file: File, file_name: str, folder: Path) -> Checked:
    """`project` is as the file will find it: empty, if its items are being replaced."""
    source, mode = attempt.params.get("source", ""), attempt.params.get("mode", "")
    sample = items_sample(file)
    arrival = arrival_of(project, sample, file_name, attempt.params["roles"], source=source, mode=mode)
    arrival, parts, whole = _staged(attempt, arrival, file, folder)
    layout = with_late_secrets(project, arrival.layout, arrival.layout.respelled(sample).cells, parts)
    arrival = replace(arrival, layout=layout)
    mode, ids, sources = arrival.mode, whole.cells["id"], whole.cells["source"]
    held = held_rows(project)
    rivals = held.filter(pl.col("source").is_in(sources.unique().implode()))
    if arrival.origin.id_column:
        whole.refuse_repeats([ids, sources], REPEATED_ID, id=ids)
        found = whole.cells.join(rivals, ["id", "source"], "left", maintain_order="left")["number"]
    elif mode == "add" or rivals.is_empty():
        found = pl.repeat(None, len(ids), dtype=pl.UInt32, eager=True)
    else:
        found = _known_again(project, arrival, rivals, whole, parts)
    rows = found.to_frame("number").join(rivals, "number", "left", maintain_order="left")
    if mode == "add":
        whole.refuse(~rows["gone"].fill_null(True), HELD_ALREADY, id=ids)
    is_new, changes = found.is_null(), Changes()
    if not is_new.all():
        given = pl.concat((cells.filter(~new) for new, cells in _beside(is_new, parts)), how="diagonal").fill_null("")
        old = numbered_cells(project, found.drop_nulls())
        changes = compared(project, arrival.layout.roles, rows.filter(~is_new), old, given)
    if mode == "sync":
        changes = replace(changes, removed=rivals.filter(~pl.col("gone")).join(rows, "number", "anti"))
    if not arrival.origin.id_column:
        first = Item.objects.filter(project=project, number__lt=project.item_count, origin=arrival.place).count()
        ids = (is_new.cum_sum() + first).cast(pl.String)
    keys = pl.repeat(None, len(ids), dtype=pl.String, eager=True)
    keys.scatter(is_new.arg_true(), new_keys(ids.filter(is_new), sources.filter(is_new), held["key"]))
    return Checked(arrival, parts, keys, changes, [*arrival.layout.notes, *whole.notes])


def _staged(attempt: Attempt, arrival: Arrival, file: File, folder: Path) -> tuple[Arrival, list[Path], Table]:
    """Also gives each row's `id` and `source`. In JSON, a later row may bring further columns."""
    parts, seen, layout, count = list[Path](), [], arrival.layout, 0
    for raw in read_batches(file):
        batch = layout.respelled(raw)
        if not set(batch.columns) <= set(layout.origins[arrival.place].columns):
            wider = layout.with_more(arrival.place, batch, {})
            layout = replace(wider, notes=layout.notes + wider.notes)
        column = arrival.origin.id_column or arrival.known_by
        ids = batch.keys(column) if column else pl.repeat("", len(batch), eager=True)
        # A copy, since a slice of text would keep its whole batch in memory.
        named = pl.DataFrame({"id": "" + ids, "source": "" + layout.sources_in(batch, arrival.origin.name)})
        seen.append(Table(named, batch.rows.cast(pl.Int32), batch.notes))
        parts.append(folder / f"{len(parts)}.parquet")
        batch.cells.write_parquet(parts[-1], compression="lz4", statistics=False)
        count += len(batch)
        attempt.progress(0.1, f"Checked {count:,} rows")
    return replace(arrival, layout=layout), parts, Table.joined(seen)


def _known_again(project: Project, arrival: Arrival, held: pl.DataFrame, whole: Table, parts: list[Path]) -> pl.Series:
    """The number that each row has already, where rows have no ids: by a column that names them, or by all of them."""
    held = held.sort("gone", "number")
    old = numbered_cells(project, held["number"])
    new = pl.concat(map(pl.read_parquet, parts), how="diagonal").fill_null("")
    shared = [name for name in new.columns if name in old.columns]
    content = [name for name in content_columns(arrival.layout.roles) if name in shared]
    names = [arrival.known_by] if arrival.known_by else content or shared
    now, then = (
        pl.DataFrame({"": sources} | {name: cells[name] for name in names})
        for sources, cells in ((whole.cells["source"], new), (held["source"], old))
    )
    return held["number"].gather(same_rows(now, then))


def _beside(values: pl.Series, parts: list[Path]) -> Iterator[tuple[pl.Series, pl.DataFrame]]:
    done = 0
    for cells in map(pl.read_parquet, parts):
        yield values.slice(done, cells.height), cells
        done += cells.height
