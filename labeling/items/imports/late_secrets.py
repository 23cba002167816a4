"""Secrets in columns that were all but blank in the rows from which their roles were chosen."""

from dataclasses import replace
from pathlib import Path

import polars as pl

from labeling.contents.confidential import confidential_columns
from labeling.contents.origins import Layout
from labeling.contents.roles import SAMPLE, columns_with, secret_notes
from labeling.items.imports.arrival import cells_sample
from labeling.models import Project
from labeling.projects.frames.items import layout_of

_ENOUGH = 5


def with_late_secrets(project: Project, layout: Layout, sample: pl.DataFrame, parts: list[Path]) -> Layout:
    """`sample` is the start of the file whose cells are in `parts`. An earlier file may have brought the column."""
    held = cells_sample(project) if layout_of(project).origins else pl.DataFrame()
    shown = columns_with(layout.roles, "shown")
    seen = {name: rows for rows in (sample, held) for name in shown if name in rows.columns}
    secret = list[str]()
    for name, rows in seen.items():
        # What looked secret already is shown because the requester said so.
        if (rows[name] != "").sum() < _ENOUGH and not confidential_columns(rows, [name]):
            filled = _filled(name, parts)
            beside = pl.concat([sample.drop(name, strict=False).head(SAMPLE), filled], how="diagonal").fill_null("")
            secret += confidential_columns(beside, [name] if len(filled) else [])
    roles = layout.roles | dict.fromkeys(secret, "model")
    return replace(layout, roles=roles, notes=(*layout.notes, *secret_notes(secret)))


def _filled(name: str, parts: list[Path]) -> pl.DataFrame:
    filled = pl.Series(name, dtype=pl.String)
    for part in parts:
        if len(filled) < SAMPLE and name in (names := list(pl.read_parquet_schema(part))):
            cells = pl.read_parquet(part, columns=[names.index(name)]).to_series()
            filled.append(cells.filter(cells != ""))
    return filled.head(SAMPLE).to_frame()
