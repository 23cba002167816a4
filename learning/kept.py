"""What answers do not change, kept in a job worker's memory between one round or run and the next."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from labeling.models import Project

T = TypeVar("T")

MOST_ITEMS, MOST_PROJECTS = 1_000_000, 20
"""Beyond these, the projects that were used longest ago make way. The latest stays, whatever its size."""
IDLE_SECONDS = 30 * 60


@dataclass
class Shelf:
    basis: str
    items: int
    used_at: float = 0.0
    parts: dict[str, Any] = field(default_factory=dict)
    handed_on: dict[str, Any] = field(default_factory=dict)
    """The evidence of the shelf before, by its basis, until this one has its own."""

    def get(self, name: str, work_out: Callable[[], T]) -> T:
        if name not in self.parts:
            self.parts[name] = work_out()
        return self.parts[name]


_shelves: dict[str, Shelf] = {}
_lock = threading.Lock()


def shelf_for(project: Project, basis: str) -> Shelf:
    """The project's shelf, which is empty unless it was filled on the same basis."""
    # Not by its id, which a restored database may give to another project.
    with _lock:
        shelf = _shelves.pop(project.key, None)
        if shelf is None or shelf.basis != basis:
            handed_on = {shelf.basis: shelf.parts["evidence"]} if shelf and "evidence" in shelf.parts else {}
            shelf = Shelf(basis, project.item_count, handed_on=handed_on)
        shelf.used_at = time.monotonic()
        for key, other in list(_shelves.items()):
            items = shelf.items + sum(kept.items for kept in _shelves.values())
            if items > MOST_ITEMS or len(_shelves) >= MOST_PROJECTS or shelf.used_at - other.used_at > IDLE_SECONDS:
                del _shelves[key]
        _shelves[project.key] = shelf
    return shelf
