"""What a kind of task yields. Code that differs by goal keys a table by it, or tests for the goal that it serves."""

from collections.abc import Callable
from dataclasses import dataclass

from labeling.models import Project


@dataclass(frozen=True, eq=False)
class Goal:
    # Also the name of its main table of results, and of the admin's page that lists them.
    name: str
    # What requesters call an item and a block.
    item_noun: str
    block_noun: str
    # The columns on an item's card.
    card_columns: Callable[[Project], list[str]]
    # The column that a block's items share, and that stands above their cards.
    query_column: str | None
    # Whether the requester gives the columns their roles.
    has_column_roles: bool
    # The quality of a worker who guesses. 1 is perfect.
    guessing: float
    # Each list in a stored answer, and the column that it becomes in a table of answers.
    answer_parts: dict[str, str]
    # The layouts that imported files may have, and how a message names their columns.
    answer_layouts: dict[str, str]
    gold_layouts: dict[str, str]
    # The names that the columns of imported answers can be mapped to.
    answer_columns: tuple[str, ...]


ENTITIES = Goal(
    name="entities",
    item_noun="item",
    block_noun="block",
    card_columns=lambda project: project.columns_with("shown", "image"),
    query_column=None,
    has_column_roles=True,
    guessing=0.5,
    answer_parts={"groups": "group"},
    answer_layouts={"pairs": "worker,left,right,same", "groupings": "worker,hit,item,group"},
    gold_layouts={"entities": "id,entity", "pairs": "left,right,same"},
    answer_columns=("worker", "left", "right", "same", "hit", "item", "group"),
)
RANKINGS = Goal(
    name="rankings",
    item_noun="candidate",
    block_noun="query",
    card_columns=lambda project: ["candidate"],
    query_column="query",
    has_column_roles=False,
    guessing=0,
    answer_parts={"ranks": "rank", "ratings": "rating"},
    answer_layouts={"rankings": "worker,query,candidate with rank or rating"},
    gold_layouts={"rankings": "query,candidate,rank"},
    answer_columns=("worker", "query", "candidate", "rank", "rating", "query_id", "candidate_id"),
)
