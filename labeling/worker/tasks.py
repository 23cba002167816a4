"""What a worker may see of a HIT: the shown columns, under keys that say nothing."""

from dataclasses import dataclass

from labeling.contents.joins import parts_of
from labeling.hits.kinds import goal_of, item_keys
from labeling.models import Assignment, Project
from labeling.projects.frames.items import roles_of
from labeling.worker.lookups import cells_and_block


@dataclass(frozen=True)
class Task:
    step: str
    # Each item's key and its fields, in the order shown.
    items: dict[str, dict[str, str]]
    # A ranking's query.
    query: str | None
    # The items' block. It is no shown column, so a page may only use it to point at words that are shown.
    block: str


def task_of(project: Project, step: str, assignment: Assignment) -> Task:
    cells, block = cells_and_block(project, assignment.shown)
    goal = goal_of(project)
    columns = goal.card_columns(project)
    parts = parts_of(roles_of(project))
    fields = [{column: " ".join(filter(None, map(row.get, parts[column]))) for column in columns} for row in cells]
    items = dict(zip(item_keys(project, assignment), fields, strict=True))
    return Task(step, items, cells[0][goal.query_column] if goal.query_column else None, block)
