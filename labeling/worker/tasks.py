"""What a worker may see of a HIT: the shown columns, under keys that say nothing."""

from dataclasses import dataclass

from labeling.hits.kinds import item_keys
from labeling.models import Assignment, Project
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
    columns = ["candidate"] if project.is_ranking else project.columns_with("shown", "image")
    fields = [{column: row.get(column) or "" for column in columns} for row in cells]
    items = dict(zip(item_keys(project, assignment), fields, strict=True))
    return Task(step, items, cells[0]["query"] if project.is_ranking else None, block)
