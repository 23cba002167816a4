"""Items as a requester sees them: the worker's cards, with the ids and the columns that only the model uses."""

from collections.abc import Collection
from dataclasses import dataclass

from django.utils.text import Truncator

from labeling.hits.kinds import goal_of
from labeling.models import Item, Project
from labeling.projects.naming import Name, cells_of, name_of
from labeling.tables.table import column_key
from labeling.worker.cards import Card, cards_of, name_in
from labeling.worker.tasks import Task

NAME_LENGTH = 100
NAME_COLUMNS = 4


@dataclass(frozen=True)
class ItemCard:
    item: Item
    card: Card
    name: Name


def items_by_number(project: Project, numbers: Collection[int]) -> dict[int, Item]:
    return {item.number: item for item in Item.numbered(project, numbers)}


def item_cards(project: Project, numbers: list[int]) -> list[ItemCard]:
    """In the order given."""
    found = items_by_number(project, numbers)
    items = [found[number] for number in numbers if number in found]
    if not items:
        return []
    columns = project.columns_with("shown", "image", "model")
    joined = {str(item.number): cells_of(project, item.data) for item in items}
    rows = {number: {column: cells[column] for column in columns} for number, cells in joined.items()}
    task = Task("", rows, None, items[0].block)
    cards = cards_of(task, project.columns_with("image"), name_in(task))
    return [ItemCard(item, card, name_of(project, item)) for item, card in zip(items, cards, strict=True)]


def short_name(project: Project, item: Item) -> str:
    """The start of what an item says, or else its id."""
    goal = goal_of(project)
    columns = project.columns_with("shown", "model") if goal.has_column_roles else goal.card_columns(project)
    names_first = sorted(columns, key=lambda column: not column_key(column).endswith(("name", "title")))
    joined = cells_of(project, item.data)
    cells = (joined[column][: 2 * NAME_LENGTH].strip() for column in names_first[:NAME_COLUMNS])
    return Truncator(" · ".join(filter(None, cells))).chars(NAME_LENGTH) or item.external_id
