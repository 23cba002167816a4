"""A requester's own decisions: making and undoing them, and what they bind later runs to."""

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from aggregation.models import Decision
from aggregation.rulings import Pair, Rulings
from labeling.errors import InputError
from labeling.hits.kinds import ENTITIES, RANKINGS, goal_of
from labeling.models import Item, Project, User
from labeling.projects import life

Action = Decision.Action
MOST_ITEMS = 10_000
MOST_GROUPS = 100
ACTIONS = {ENTITIES: [Action.MERGE, Action.SPLIT, Action.CONFIRM], RANKINGS: [Action.RANK]}


@transaction.atomic
def decide(project: Project, user: User | None, action: str, groups: list[list[int]]) -> Decision:
    """Rule on items, by number: the same within a group, different across groups. To rank, one group, best first."""
    _check_shape(project, action, groups)
    _check_items(project, action, [number for group in groups for number in group])
    life.outdate_results(project)
    project.refresh_from_db(fields=["revision"])
    return project.decisions.create(user=user, action=action, groups=groups, revision=project.revision)


@transaction.atomic
def undo(decision: Decision) -> None:
    """The decision stays in the history. Undoing it twice changes nothing."""
    if Decision.objects.filter(pk=decision.pk, undone_at=None).update(undone_at=timezone.now()):
        life.outdate_results(decision.project)
    decision.refresh_from_db()


def history(project: Project) -> QuerySet[Decision]:
    """Newest first, with those undone."""
    return project.decisions.select_related("user").order_by("-pk")


def standing(project: Project) -> QuerySet[Decision]:
    """Newest first, without those undone."""
    return project.decisions.filter(undone_at=None).order_by("-pk")


def rulings_of(project: Project) -> Rulings:
    """Without the items that are gone."""
    decided = list(standing(project).exclude(action=Action.RANK).values_list("groups", flat=True))
    if project.gone_count and decided:
        gone = set(Item.objects.filter(project=project, gone=True).values_list("number", flat=True))
        decided = [[[number for number in group if number not in gone] for group in groups] for groups in decided]
    return Rulings(decided)


def decided_pairs(project: Project) -> tuple[list[Pair], list[Pair]]:
    """The pairs of item numbers ruled the same, and those ruled different. The rest follows by transitivity."""
    rulings = rulings_of(project)
    return rulings.same, rulings.different


def decided_rankings(project: Project) -> dict[str, list[int]]:
    """Each decided query's key, and its candidates' item numbers, best first."""
    orders = standing(project).filter(action=Action.RANK).reverse().values_list("groups", flat=True)
    # The lowest number names the query, since a decision holds all of its candidates.
    latest = {min(order): order for (order,) in orders}
    queries = Item.numbered(project, latest).values_list("number", "block")
    return {query: latest[number] for number, query in queries}


def _check_shape(project: Project, action: str, groups: list[list[int]]) -> None:
    allowed = ACTIONS[goal_of(project)]
    if action not in allowed:
        raise InputError(f"In this kind of project, a decision is one of: {', '.join(allowed)}.")
    if not groups or not all(groups):
        raise InputError("A decision needs items, and none of its groups may be empty.")
    if len(groups) > MOST_GROUPS or sum(map(len, groups)) > MOST_ITEMS:
        raise InputError(f"One decision holds at most {MOST_ITEMS:,} items in {MOST_GROUPS} groups.")
    if action == Action.SPLIT and len(groups) < 2:
        raise InputError("To split, put the items into at least two groups.")
    if action in (Action.MERGE, Action.RANK) and len(groups) > 1:
        raise InputError(f"To {action}, give the items as one group.")
    if action == Action.MERGE and len(groups[0]) < 2:
        raise InputError("To merge, choose at least two items.")


def _check_items(project: Project, action: str, numbers: list[int]) -> None:
    if len(set(numbers)) < len(numbers):
        raise InputError("An item is named twice.")
    if min(numbers) < 0 or Item.numbered(project, numbers).filter(gone=False).count() < len(numbers):
        raise InputError("The decision names an item that the project does not have.")
    blocks = set(Item.numbered(project, numbers).values_list("block", flat=True))
    if len(blocks) > 1:
        one = goal_of(project).block_noun
        raise InputError(f"A decision is about the items of one {one}, and these are of {len(blocks)}.")
    if action == Action.RANK and Item.visible(project).filter(block=blocks.pop()).count() > len(numbers):
        raise InputError("The ranking is incomplete: give every candidate of the query.")
