"""The tables that a requester has added to a project: gold, their own candidate pairs, and matchers' scores."""

import polars as pl

from labeling.models import Project
from labeling.projects.frames.items import ids_and_blocks, item_table, roster_of
from labeling.runtime import storage


def stored_frame(project: Project, holds: str) -> pl.DataFrame | None:
    file = storage.kept_files(project, holds).last()
    return storage.read_frame(file) if file else None


def given_gold(project: Project) -> pl.DataFrame | None:
    """Gold as the requester wrote it: the uploaded rows, and the truth column for items that those leave out."""
    uploaded = _about_present(project, "gold")
    if not project.columns_with("truth") or (uploaded is not None and "entity" not in uploaded.columns):
        return uploaded
    gold = item_table(project, "truth").gold()
    if uploaded is not None:
        gold = pl.concat([gold, uploaded]).unique("id", keep="last", maintain_order=True)
    return gold if gold.height else None


def gold_frame(project: Project) -> pl.DataFrame | None:
    """`id, entity` or `left, right, same` or `query, candidate, rank`. No entity spans two blocks."""
    gold = given_gold(project)
    if gold is None or "entity" not in gold.columns or not project.columns_with("block"):
        return gold
    gold = gold.join(ids_and_blocks(project), on="id", maintain_order="left")
    return gold.select("id", entity=pl.format("{}/{}", "block", "entity"))


def own_pairs(project: Project) -> pl.DataFrame | None:
    """`left, right`: if there are any, the only pairs that the requester wants considered."""
    return _about_present(project, "pairs")


def matcher_scores(project: Project) -> dict[str, pl.DataFrame]:
    """Each uploaded matcher's `query, candidate, score`, by its name."""
    return {file.name: storage.read_frame(file) for file in storage.kept_files(project, "scores")}


def _about_present(project: Project, holds: str) -> pl.DataFrame | None:
    frame = stored_frame(project, holds)
    return roster_of(project).about(frame) if frame is not None and project.gone_count else frame
