"""Changing what a project's columns are for, after the import."""

from collections.abc import Mapping

import polars as pl
from django.db import transaction

from labeling.contents.items import checked_guide
from labeling.contents.joins import JOINED, target_of
from labeling.contents.roles import ROLES, Roles, check_joins, checked_roles, columns_with
from labeling.errors import ConflictError
from labeling.hits.kinds import goal_of
from labeling.maths.guide import Guide
from labeling.models import Project
from labeling.projects import life
from labeling.projects.frames.items import guide_of, roles_of
from labeling.tables.table import Table, column_key

FIXED_AT_IMPORT = ("id", "block")
# Each column offers every other, so a page grows with the square of their number.
MOST_JOINABLE = 100


@transaction.atomic
def set_roles(project: Project, told: Mapping[str, str]) -> None:
    """Columns that are not named keep their role."""
    life.lock(project)
    before = roles_of(project)
    header = Table(pl.DataFrame(schema=list(before)), pl.Series(dtype=pl.Int64))
    wanted = before | {header.require(name): role for name, role in told.items()}
    # Each source may have an id column of its own.
    after = wanted | checked_roles(header, {name: role for name, role in wanted.items() if role != "id"})
    check_joins(after)
    if after == before:
        return
    if not (goal := goal_of(project)).has_column_roles:
        raise ConflictError(f"This kind of project always shows the {goal.block_noun} and the {goal.item_noun}.")
    for role in FIXED_AT_IMPORT:
        if any(_is(role, name, after) != _is(role, name, before) for name in before):
            raise ConflictError(f"The {role} column is fixed at import. Upload the file again, replacing the items.")
    life.update_project(project, columns=[{"name": name, "role": role} for name, role in after.items()])
    if project.state != Project.State.DRAFT:
        life.check_launchable(project)


def set_types(project: Project, told: Mapping[str, str]) -> None:
    """Columns that are not named keep their type, and a blank hands a column back to the guess."""
    keys = set(map(column_key, told))
    kept = {
        name: kind
        for name, kind in guide_of(project, strict=False).column_types.items()
        if column_key(name) not in keys
    }
    life.update_project(project, column_types=kept | {name: kind for name, kind in told.items() if kind})


@transaction.atomic
def add_guide(project: Project, guide: Guide, coming: Roles) -> None:
    """Types and rules that are given with a file, and may be about columns that are only now `coming`."""
    life.lock(project)
    whole = Guide.of(vars(project)) | checked_guide(guide, roles_of(project) | coming)
    Project.objects.filter(pk=project.pk).update(**whole.as_json())
    project.refresh_from_db()


def role_choices(roles: Roles, column: str, present: str) -> dict[str, str]:
    """The roles that a column may be given, and their labels."""
    offered = roles if len(roles) <= MOST_JOINABLE else {}
    wholes = [name for name in columns_with(offered, "shown", "model", "image", "block", "truth") if name != column]
    return ROLES | {JOINED + name: f"Read as “{name}”" for name in (*wholes, target_of(present)) if name}


def _is(role: str, column: str, roles: Roles) -> bool:
    return roles[target_of(roles[column]) or column] == role
