"""What a design decides. It is worked out first, and then stored in one transaction."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import Any

from labeling.hits import budget, slots, supply
from labeling.models import Hit, Project
from labeling.runtime.bulk import batches
from learning.maths.planning.pace import without_repeats

Audience = Hit.Audience
NewHits = list[tuple[list[int], int]]
"""Each HIT's item numbers and slots."""


@dataclass
class Plan:
    new_hits: dict[str, NewHits] = field(default_factory=dict)
    """By step."""
    for_models: dict[str, NewHits] | None = None
    """Those for the language models at work, if there are any. The other HITs are then for people alone."""
    more_slots: dict[int, int] = field(default_factory=dict)
    """By the id of a HIT that exists."""
    replaced: dict[int, list[int]] = field(default_factory=dict)
    """The item numbers of the HITs that nobody had claimed, by id. The new HITs were planned in their place."""
    satisfied: list[int] = field(default_factory=list)
    """The ids of HITs that need no further answer, although they have a free slot."""
    reserve: list[str] | None = None
    """The names of the workers to ask only if no better one is there."""
    again_at: int | None = None
    """The number of answers at which to plan again, even if HITs are left."""
    done: bool = False
    """Whether the design will ask for nothing after this."""
    estimated_quality: float | None = None
    quality: dict[str, Any] = field(default_factory=dict)
    """The range around that figure, or what would check the results."""
    notes: tuple[str, ...] = ()
    _stored_ahead: bool = field(default=False, init=False)

    @property
    def _audience(self) -> Audience:
        return Audience.ANYONE if self.for_models is None else Audience.PEOPLE

    @property
    def new_slots(self) -> int:
        hits = [*self.new_hits.values(), *(self.for_models or {}).values()]
        return sum(self.more_slots.values()) + sum(count for made in hits for _, count in made)

    def store_ahead(self, project: Project, holding: Callable[[], AbstractContextManager[None]]) -> None:
        """For a draft, which hands out no HIT: store the new ones in short transactions, so that nobody waits."""
        for step, made in self.new_hits.items():
            for batch in batches(made):
                with holding():
                    supply.create_hits(project, step, batch, self._audience)
        self._stored_ahead = True

    def store(self, project: Project) -> None:
        if self.replaced:
            taken = [self.replaced[pk] for pk in supply.withdraw(project, list(self.replaced))]
            self.done = self.done and not taken
            for step, made in self.new_hits.items():
                self.new_hits[step] = [made[place] for place in without_repeats([hit for hit, _ in made], taken)]
        for step, made in () if self._stored_ahead else self.new_hits.items():
            supply.create_hits(project, step, made, self._audience)
        for step, made in (self.for_models or {}).items():
            supply.create_hits(project, step, made, Audience.MODELS)
        if self.for_models is None:
            supply.open_hits(project).filter(audience=Audience.MODELS).update(audience=Audience.ANYONE)
        slots.leave_to_people(self.more_slots)
        supply.drop_free_slots(project, self.satisfied)
        supply.add_slots(project, self.more_slots)


def answers_affordable(project: Project) -> int | None:
    """How many answers the budget allows beyond those already asked for."""
    remaining = budget.remaining(project)
    return None if remaining is None else max(0, remaining - supply.free_slots(project))
