"""Merging whole entities, which is one decision on all of their items."""

from collections.abc import Iterable

from aggregation import review
from aggregation.browsing import CurrentEntities
from aggregation.models import Decision
from aggregation.results import required_run
from labeling.errors import ConflictError, InputError, quoted
from labeling.models import Project, User


def merge_entities(project: Project, user: User | None, keys: Iterable[str]) -> Decision:
    chosen = [key for key in dict.fromkeys(keys) if key.isprintable()]
    if len(chosen) < 2:
        raise InputError("Choose at least two entities to merge.")
    current, numbers = CurrentEntities(required_run(project)), []
    for key in chosen:
        if (entity := current.get(key)) is None:
            raise ConflictError(f"The latest results have no entity {quoted(key)}. Choose the entities again.")
        numbers += entity.items
    return review.decide(project, user, review.Action.MERGE, [numbers])
