"""The kinds of task. Each is one module here, one template and one script."""

from typing import Any

from labeling.errors import ConflictError
from labeling.hits.kinds import clustering, rank5, rank10
from labeling.hits.kinds.goals import ENTITIES, RANKINGS, Goal
from labeling.hits.kinds.kind import Kind, item_keys
from labeling.models import Assignment, Project

__all__ = ["ENTITIES", "KINDS", "RANKINGS", "Goal", "Kind", "goal_of", "item_keys", "read_answer", "require_goal"]

KINDS: dict[str, Kind] = {
    Project.Kind.CLUSTERING: clustering.KIND,
    Project.Kind.RANK5: rank5.KIND,
    Project.Kind.RANK10: rank10.KIND,
}


def goal_of(project: Project) -> Goal:
    return KINDS[project.kind].goal


def require_goal(project: Project, goal: Goal) -> None:
    if (own := goal_of(project)) is not goal:
        raise ConflictError(f"This kind of project has {own.name}, not {goal.name}.")


def read_answer(project: Project, assignment: Assignment, payload: dict[str, Any]) -> dict[str, Any]:
    """A worker's submission as it is stored, or `InputError` if it is incomplete or names other items."""
    return KINDS[project.kind].read(payload, item_keys(project, assignment), assignment.hit.step)
