"""What a design decides. It is worked out first, and then stored in one transaction."""

from dataclasses import dataclass, field

from labeling.hits import budget, supply
from labeling.models import Project

NewHits = list[tuple[list[int], int]]
"""Each HIT's item numbers and slots."""


@dataclass
class Plan:
    new_hits: dict[str, NewHits] = field(default_factory=dict)
    """By step."""
    more_slots: dict[int, int] = field(default_factory=dict)
    """By the id of a HIT that exists."""
    done: bool = False
    """Whether the design will ask for nothing after this."""
    estimated_quality: float | None = None
    notes: tuple[str, ...] = ()

    @property
    def new_slots(self) -> int:
        return sum(self.more_slots.values()) + sum(slots for made in self.new_hits.values() for _, slots in made)

    def store(self, project: Project) -> None:
        for step, made in self.new_hits.items():
            supply.create_hits(project, step, made)
        supply.add_slots(project, self.more_slots)


def answers_affordable(project: Project) -> int | None:
    """How many answers the budget allows beyond those already asked for."""
    remaining = budget.remaining(project)
    return None if remaining is None else max(0, remaining - supply.free_slots(project))
