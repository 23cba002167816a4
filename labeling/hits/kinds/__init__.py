"""The kinds of task. Each is one module here, one template and one script."""

from typing import Any

from labeling.hits.kinds import clustering, rank5, rank10
from labeling.hits.kinds.kind import Kind, item_keys
from labeling.models import Assignment, Project

KINDS: dict[str, Kind] = {
    Project.Kind.CLUSTERING: clustering.KIND,
    Project.Kind.RANK5: rank5.KIND,
    Project.Kind.RANK10: rank10.KIND,
}


def read_answer(project: Project, assignment: Assignment, payload: dict[str, Any]) -> dict[str, Any]:
    """A worker's submission as it is stored, or `InputError` if it is incomplete or names other items."""
    return KINDS[project.kind].read(payload, item_keys(project, assignment), assignment.hit.step)
