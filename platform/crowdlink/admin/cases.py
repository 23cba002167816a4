"""What a reviewer is shown of one entity, pair or ranking."""

from collections import Counter
from collections.abc import Iterable
from statistics import mean
from typing import Any

from aggregation.models import Decision, DoubtfulPair, Entity, QueryRanking
from aggregation.queues import members_to_review
from aggregation.review import standing
from crowdlink.admin.item_cards import item_cards, items_by_number
from labeling.models import Project, User

GROUPS = range(1, 10)


def last_decision(project: Project, user: User) -> Decision | None:
    """The one that the key U undoes."""
    return standing(project).filter(user=user).defer("groups").first()


def entity_case(project: Project, entity: Entity) -> dict[str, Any]:
    votes = members_to_review(entity)
    members = [(shown, votes[shown.item.number]) for shown in item_cards(project, list(votes))]
    return {"entity": entity, "members": members, "numbers": list(votes), "groups": GROUPS[: len(members)]}


def pair_case(project: Project, pair: DoubtfulPair) -> dict[str, Any]:
    return {
        "pair": pair,
        "cards": item_cards(project, [pair.left, pair.right]),
        "numbers": [pair.left, pair.right],
        "said_same": _voters(worker for worker, same in pair.votes if same),
        "said_different": _voters(worker for worker, same in pair.votes if not same),
    }


def ranking_case(project: Project, ranking: QueryRanking) -> dict[str, Any]:
    items = items_by_number(project, ranking.items)
    candidates = []
    for place, number in enumerate(ranking.items):
        ranks = sorted(ranks[place] for _, ranks in ranking.votes or () if ranks[place] is not None)
        candidates.append({"item": items[number], "ranks": ranks, "mean_rank": mean(ranks) if ranks else None})
    return {"ranking": ranking, "query": items[ranking.items[0]].data["query"], "candidates": candidates}


def _voters(workers: Iterable[str]) -> dict[str, Any]:
    """A worker who met the pair in several HITs is named once."""
    votes = Counter(workers)
    return {"count": votes.total(), "names": [f"{name} ({n} times)" if n > 1 else name for name, n in votes.items()]}
