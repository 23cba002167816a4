"""Where a file of items belongs: it is a new source, or more of one that the project has."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import polars as pl

from labeling.contents.correspondence import SAMPLE_ROWS
from labeling.contents.edits import content_columns, same_rows
from labeling.contents.origins import Layout, Origin, id_like, source_name
from labeling.contents.roles import ID_NAMES, column_with, guess_roles, role_notes
from labeling.errors import ConflictError, InputError, listed, quoted
from labeling.models import Item, Project
from labeling.projects.frames.items import FIRST_SOURCE, layout_of, table_of
from labeling.tables.reader import File, preview
from labeling.tables.table import Table, column_key

MODES = {
    "add": "Add rows, and refuse ids that are there",
    "update": "Add new rows, and update changed ones",
    "sync": "Add, update, and remove the rows that the file lacks",
}
MOST_SOURCES = 100
NEWER_EXPORT = "The file repeats most of the rows, so it was taken for a newer export. The mode add adds them all."
_LEAST_REPEATS = 5


@dataclass(frozen=True)
class Arrival:
    layout: Layout
    """The project's columns and sources with this file's."""
    place: int
    is_new: bool
    mode: str = "add"
    known_by: str = ""
    """Where the source's rows are numbered, a column by which a newer export's rows are known again."""

    @property
    def origin(self) -> Origin:
        return self.layout.origins[self.place]


def items_sample(file: File) -> Table:
    return preview(file, SAMPLE_ROWS)


def arrival_of(
    project: Project, sample: Table, file_name: str, told: Mapping[str, str], *, source: str = "", mode: str = ""
) -> Arrival:
    """With no `source`, the file continues the source whose columns it has, and else is one under its own name.

    With no `mode` its rows are added, unless that would double rows that have no ids to be refused by.
    """
    layout, name = layout_of(project), source or source_name(file_name) or FIRST_SOURCE
    sample, names = layout.respelled(sample), [origin.name for origin in layout.origins]
    if not names and not source:
        roles = guess_roles(sample, told)
        origin = Origin(name, column_with(roles, "id"), sample.columns)
        return Arrival(Layout(roles, (origin,), tuple(role_notes(roles, told))), 0, is_new=True)
    said_id = sample.require(said) if (said := column_with(told, "id")) else ""
    if source:
        place = names.index(source) if source in names else None
    else:
        place = _continued(layout, sample, name, said_id, mode or "add")
    if place is not None:
        is_newer = not mode and not layout.origins[place].id_column and _repeats_most(project, place, sample)
        mode = "update" if is_newer else mode or "add"
        known_by = _known_by(layout.origins[place], sample, said_id) if mode != "add" else ""
        told = {column: role for column, role in told.items() if not (known_by and role == "id")}
        layout = layout.with_more(place, sample, told)
        layout = replace(layout, notes=(NEWER_EXPORT,) * is_newer + layout.notes)
        return Arrival(layout, place, is_new=False, mode=mode, known_by=known_by)
    if len(names) >= MOST_SOURCES:
        raise ConflictError(f"A project has at most {MOST_SOURCES} sources. Tell more apart by a column `source`.")
    name = source or unused_source_name(file_name, names)
    layout = layout.with_source(name, sample, cells_sample(project), told)
    notes = (f"The file is a new source, {quoted(name)}.",) if names else ()
    return Arrival(replace(layout, notes=notes + layout.notes), len(names), is_new=True)


def unused_source_name(file_name: str, taken: list[str]) -> str:
    name = source_name(file_name) or "next"
    return next(free for free in (name, *(f"{name[:90]} {n}" for n in range(2, len(taken) + 3))) if free not in taken)


def cells_sample(project: Project) -> pl.DataFrame:
    """The first rows of each source."""
    places = range(len(layout_of(project).origins))
    firsts = (Item.visible(project).filter(origin=place).order_by("number") for place in places)
    return table_of(project, [item for items in firsts for item in items[: SAMPLE_ROWS // len(places)]]).cells


def _repeats_most(project: Project, place: int, sample: Table) -> bool:
    """Whether the file has most of the source's first rows."""
    firsts = Item.visible(project).filter(origin=place).order_by("number")[:SAMPLE_ROWS]
    held = table_of(project, list(firsts))
    if not (names := [name for name in content_columns(held.roles) if name in sample.columns]):
        return False
    old, new = (pl.DataFrame([cells[name] for name in names]) for cells in (held.cells, sample.cells))
    return same_rows(old, new).count() > max(old.height / 2, _LEAST_REPEATS)


def _continued(layout: Layout, sample: Table, name: str, said_id: str, mode: str) -> int | None:
    fits = {
        place: fit
        for place, origin in enumerate(layout.origins)
        if (fit := _fit(layout, origin, sample)) and _has_its_ids(origin, sample, said_id, mode)
    }
    named = [place for place in fits if layout.origins[place].name == name]
    best = named or [place for place in fits if fits[place] == max(fits.values())]
    if len(best) > 1 or (mode != "add" and not best):
        sources = listed([origin.name for origin in layout.origins])
        cause = "Several sources have" if best else "No source has"
        raise InputError(f"{cause} this file's columns, so say which it is. The sources are {sources}.")
    return best[0] if best else None


def _fit(layout: Layout, origin: Origin, sample: Table) -> float:
    """The share of the columns that both have, or 0 if that is too few for one list."""
    mine, theirs = (set(names) - {origin.id_column} for names in (sample.columns, origin.columns))
    is_stacked = column_with(layout.roles, "source") in mine & theirs
    if is_stacked or 2 * len(mine & theirs) > min(len(mine), len(theirs)) or not mine:
        return (len(mine & theirs) + 1) / (len(mine | theirs) + 1)
    return 0


def _has_its_ids(origin: Origin, sample: Table, said_id: str, mode: str) -> bool:
    """A file that lacks the id column and has no other is still meant for the source, and is refused there."""
    own = said_id or (origin.id_column if origin.id_column in sample.columns else "") or sample.find(*ID_NAMES)
    if not own and origin.id_column:
        own = id_like(sample)
    return not own or own == origin.id_column or (own in origin.columns and (mode != "add" or not said_id))


def _known_by(origin: Origin, sample: Table, said_id: str) -> str:
    column = "" if origin.id_column else said_id or id_like(sample)
    return column if column_key(column) in map(column_key, origin.columns) else ""
