"""What is most worth a requester's look, worst first. A case leaves its queue as soon as it is decided."""

from collections import Counter

from aggregation import review
from aggregation.browsing import CurrentEntities
from aggregation.models import DoubtfulPair, Entity, QueryRanking, Run
from aggregation.rulings import Rulings

LONGEST_QUEUE = 200
SURE = 0.99
# A larger entity is reviewed by the members that have the least support.
MOST_MEMBERS_SHOWN = 60


def doubtful_entities(current: CurrentEntities) -> list[Entity]:
    """An item that stands alone can only be wrong in lacking a partner, which is a doubtful pair."""
    rulings = review.rulings_of(current.run.project)
    doubtful = current.stored.filter(confidence__lt=SURE, size__gt=1).defer("search_text").order_by("confidence", "pk")
    return [entity for entity in doubtful[:LONGEST_QUEUE] if not _confirmed(entity, rulings)]


def doubtful_pairs(run: Run) -> list[DoubtfulPair]:
    rulings = review.rulings_of(run.project)
    doubtful = list(run.doubtful_pairs.order_by("pk")[:LONGEST_QUEUE])
    torn = _unconfirmed(run, [pair for pair in doubtful if pair.contradiction])
    return [pair for pair in doubtful if pair in torn or rulings.verdict(pair.left, pair.right) is None]


def _unconfirmed(run: Run, contradictions: list[DoubtfulPair]) -> list[DoubtfulPair]:
    """A decision against a rule may be a slip, so it stays here until it is undone, reversed or made once more."""
    if not contradictions:
        return []
    decisions = list(review.standing(run.project).values_list("revision", "groups"))
    named = [{number for group in groups for number in group} for _, groups in decisions]

    def is_settled(pair: DoubtfulPair) -> bool:
        about = [made for (made, _), items in zip(decisions, named, strict=True) if {pair.left, pair.right} <= items]
        # Where a chain of decisions caused it, a decision on just these two is the confirmation.
        chained = len(about) == 1 and sum(bool({pair.left, pair.right} & items) for items in named) > 2
        return len(about) > 1 or chained or any(made > run.revision for made in about)

    return [pair for pair in contradictions if not is_settled(pair)]


def doubtful_rankings(run: Run) -> list[QueryRanking]:
    doubtful = run.rankings.filter(confidence__lt=SURE).exclude(query__in=review.decided_rankings(run.project))
    return list(doubtful.order_by("confidence", "pk")[:LONGEST_QUEUE])


def members_to_review(entity: Entity) -> dict[int, list[int] | None]:
    """Item numbers, each with the votes for and against its belonging, where those are known."""
    votes = dict(zip(entity.items, entity.votes or [None] * entity.size, strict=True))
    if entity.size <= MOST_MEMBERS_SHOWN:
        return votes
    canonical, *others = entity.items
    others.sort(key=lambda number: _support(votes[number]))
    return {number: votes[number] for number in [canonical, *others[: MOST_MEMBERS_SHOWN - 1]]}


def _support(votes: list[int] | None) -> float:
    agreed, objected = votes or (0, 0)
    return (agreed + 1) / (agreed + objected + 2)


def _confirmed(entity: Entity, rulings: Rulings) -> bool:
    return max(Counter(map(rulings.root, entity.items)).values()) >= min(entity.size, MOST_MEMBERS_SHOWN)
