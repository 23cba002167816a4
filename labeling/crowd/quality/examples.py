"""The requester's rulings on pairs that workers and models are shown as examples."""

from dataclasses import dataclass

from django.db import transaction

from labeling.errors import ConflictError, InputError
from labeling.hits.kinds import ENTITIES, require_goal
from labeling.models import Item, Project
from labeling.projects import life
from labeling.projects.naming import cells_of

MOST_EXAMPLES = 8
"""Each is paid for in every prompt."""


@dataclass(frozen=True)
class Example:
    items: tuple[Item, Item]
    same: bool

    def cells(self, columns: list[str]) -> list[dict[str, str]]:
        return [{column: item.data.get(column) or "" for column in columns} for item in self.items]


def examples_of(project: Project) -> list[Example]:
    found = {item.number: item for item in Item.numbered(project, example_items(project)) if not item.gone}
    for item in found.values():
        item.data = cells_of(project, item.data)
    pairs = (pair for pair in project.examples if pair[0] in found and pair[1] in found)
    return [Example((found[one], found[other]), same) for one, other, same in pairs]


def example_items(project: Project) -> set[int]:
    """Whoever has read an example knows its answer, so these items can test nobody."""
    return {number for one, other, _ in project.examples for number in (one, other)}


@transaction.atomic
def approve_example(project: Project, one: int, other: int, same: bool) -> None:
    require_goal(project, ENTITIES)
    if len(list(Item.numbered(project, {one, other}))) != 2:
        raise InputError("An example needs two of the project's items.")
    kept = _others(project, one, other)
    if len(kept) >= MOST_EXAMPLES:
        raise ConflictError(f"A project has at most {MOST_EXAMPLES} examples. Remove one first.")
    _save(project, [*kept, [one, other, same]])


@transaction.atomic
def remove_example(project: Project, one: int, other: int) -> None:
    _save(project, _others(project, one, other))


def _others(project: Project, one: int, other: int) -> list[list[int]]:
    life.lock(project)
    return [example for example in project.examples if {one, other} != set(example[:2])]


def _save(project: Project, examples: list[list[int]]) -> None:
    project.examples = examples
    project.save(update_fields=["examples"])
    life.outdate_results(project)
