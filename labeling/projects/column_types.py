"""The types that a project's columns seem to have, for the requester to see and to overrule."""

from functools import lru_cache

import polars as pl

from labeling.contents.roles import Roles, columns_with
from labeling.hits.kinds import goal_of
from labeling.maths.cells.types import SAMPLE, type_of
from labeling.models import Item, Project
from labeling.projects.frames.items import guide_of, roles_of

MOST_SHOWN = 100
"""A page waits for this, so in a very wide table the later columns' types are worked out only in a run."""


def suggested_types(cells: pl.DataFrame, roles: Roles) -> dict[str, str]:
    """From a table's first rows, for the columns that are learnt from."""
    return {name: type_of(cells[name]) for name in columns_with(roles, "shown", "model")[:MOST_SHOWN]}


def suggested_for(project: Project) -> dict[str, str]:
    if not project.item_count or not goal_of(project).has_column_roles:
        return {}
    return dict(_suggested(project.key, project.revision, tuple(roles_of(project).items())))


def types_of(project: Project) -> dict[str, str]:
    """The requester's own, and otherwise those suggested."""
    return suggested_for(project) | guide_of(project, strict=False).column_types


@lru_cache(maxsize=256)
def _suggested(key: str, revision: int, roles: tuple[tuple[str, str], ...]) -> dict[str, str]:
    """Every import raises the revision."""
    items = Item.visible(Project.objects.get(key=key)).order_by("number")
    rows = list(items.values_list("data", flat=True)[:SAMPLE])
    cells = pl.DataFrame([pl.Series(name, [row.get(name) or "" for row in rows], pl.String) for name, _ in roles])
    return suggested_types(cells, dict(roles))
