"""What a newer version of some rows does to the items that a project has."""

from dataclasses import dataclass, field

import polars as pl

from labeling.contents.edits import bearing, content_columns, differing
from labeling.contents.joins import parts_of, run_together
from labeling.contents.roles import Roles, column_with
from labeling.contents.roster import own_ids
from labeling.items.imports.arrival import cells_sample
from labeling.models import Project
from labeling.projects.frames.items import keyed_table, layout_of, roles_of

ROWS = pl.Schema({"number": pl.UInt32(), "key": pl.String(), "gone": pl.Boolean()})
_VERSIONS = pl.Schema({**ROWS, "block": pl.String(), "data": pl.String(), "differs": pl.Boolean()})


@dataclass(frozen=True)
class Changes:
    """`edited` and `rewritten` have `number, key, gone`, and `block` and `data` as they will be."""

    edited: pl.DataFrame = field(default_factory=_VERSIONS.to_frame)
    """Items that keep their answers: changed in a detail, or back as they were. `differs` if their content does."""
    rewritten: pl.DataFrame = field(default_factory=_VERSIONS.to_frame)
    """Items that may now match others. Each goes, and a new item takes its key."""
    removed: pl.DataFrame = field(default_factory=ROWS.to_frame)
    same: int = 0

    def counts(self, new: int) -> dict[str, int]:
        back, lapsed = (int(rows["gone"].sum()) for rows in (self.edited, self.rewritten))
        return {
            "new": new + back + lapsed,
            "changed": self.edited.height + self.rewritten.height - back - lapsed,
            "lapsed": self.rewritten.height - lapsed,
            "unchanged": self.same,
            "removed": self.removed.height,
        }


def held_rows(project: Project) -> pl.DataFrame:
    """`number, key, gone, id, source, origin`: the latest item under each key, be it gone or not."""
    keys, table = keyed_table(project, "source", with_gone=True)
    names = [origin.name for origin in layout_of(project).origins] or [""]
    rows = keys.select(
        "number", "gone", "origin", key="id", id=own_ids(keys["id"]), source=table.sources.replace("", names[0])
    )
    return rows.filter(pl.col("key").is_last_distinct() & (pl.col("key") != ""))


def compared(project: Project, roles: Roles, rows: pl.DataFrame, old: pl.DataFrame, given: pl.DataFrame) -> Changes:
    """`rows` are held ones, beside their `old` cells and those `given` now. A column not given stays as it was."""
    blank = pl.repeat("", rows.height, eager=True)
    old = pl.DataFrame({name: old[name] if name in old.columns else blank for name in roles})
    new = pl.DataFrame({name: (given if name in given.columns else old)[name] for name in roles})
    content = [name for name in content_columns(roles) if name in roles_of(project)]
    before, after = (pl.DataFrame([cells[name] for name in content] or [blank]) for cells in (old, new))
    blocks = [blocks_in(cells, roles) for cells in (old, new)]
    rows = rows.select(ROWS.names()).with_columns(
        block=blocks[1],
        differs=differing(before, after) | pl.col("gone"),
        is_touched=differing(old, new) | pl.col("gone"),
        bears=bearing(before, after, cells_sample(project)) | (blocks[0] != blocks[1]),
    )
    touched = rows.filter("is_touched").with_columns(data=as_json(new.filter(rows["is_touched"])))
    return Changes(touched.filter(~pl.col("bears")), touched.filter("bears"), same=rows.height - touched.height)


def blocks_in(cells: pl.DataFrame, roles: Roles) -> pl.Series:
    parts = [name for name in parts_of(roles).get(column_with(roles, "block"), []) if name in cells.columns]
    return run_together(cells, parts).str.strip_chars() if parts else pl.repeat("", cells.height, eager=True)


def as_json(cells: pl.DataFrame) -> pl.Series:
    """Each cell is stored with its column's name, so a blank one is left out, lest names outweigh the data."""
    pairs = (
        pl.when(pl.col(name) != "").then(
            pl.struct(name).struct.json_encode().str.strip_prefix("{").str.strip_suffix("}")
        )
        for name in cells.columns
    )
    return cells.select(data="{" + pl.concat_str(pairs, separator=",", ignore_nulls=True) + "}").to_series()
