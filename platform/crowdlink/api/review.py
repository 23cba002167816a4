"""The review queues, worst case first, and the requester's own decisions."""

from collections.abc import Sequence

from rest_framework import serializers as s

from aggregation import merging, queues, review
from aggregation.models import Decision
from aggregation.results import required_run
from crowdlink.api.calls import CallRequest, one, project_call
from crowdlink.api.items import SOURCE_HELP, ItemPairSerializer, named_pair, names_of, numbers_of
from crowdlink.api.paging import PageQuery, page_by_key, page_from, page_of
from crowdlink.api.results import (
    IDS_IN_LIST,
    EntitySerializer,
    RankingSerializer,
    current_entities,
    described_entities,
    described_rankings,
)
from labeling.models import Item, Project
from labeling.projects.access import Role
from labeling.projects.naming import Name
from labeling.runtime.protocol import Json


class VoteSerializer(s.Serializer):
    worker = s.CharField()
    same = s.BooleanField()


class PairSerializer(ItemPairSerializer):
    probability = s.FloatField()
    contradiction = s.CharField(allow_null=True, help_text="How rules and decisions contradict each other about them.")
    votes = VoteSerializer(many=True)


class RulingSerializer(s.Serializer):
    action = s.ChoiceField(review.Action.values)
    groups = s.ListField(
        child=s.ListField(child=s.CharField(), min_length=1, max_length=review.MOST_ITEMS),
        min_length=1,
        max_length=review.MOST_GROUPS,
        help_text="Ids: the same thing within a group, different across groups. To rank, one group, best first.",
    )
    sources = s.ListField(
        child=s.ListField(child=s.CharField(allow_blank=True)), required=False, help_text=f"As `groups`. {SOURCE_HELP}"
    )
    query = s.CharField(default="", allow_blank=True, help_text="To rank: the query.")

    def validate_groups(self, groups: list[list[str]]) -> list[list[str]]:
        if sum(map(len, groups)) > review.MOST_ITEMS:
            raise s.ValidationError(f"One decision holds at most {review.MOST_ITEMS:,} items.")
        return groups

    def validate(self, attrs: Json) -> Json:
        """The ids and their sources as one `groups`."""
        ids = attrs["groups"]
        sources = attrs.pop("sources", None) or [[""] * len(group) for group in ids]
        if list(map(len, sources)) != list(map(len, ids)):
            raise s.ValidationError({"sources": "Give one for each id in `groups`."})
        return attrs | {"groups": [list(map(Name, *group)) for group in zip(ids, sources, strict=True)]}


class DecisionSerializer(s.Serializer):
    id = s.IntegerField()
    action = s.ChoiceField(review.Action.values)
    groups = s.ListField(child=s.ListField(child=s.CharField()), help_text=f"About {IDS_IN_LIST} ids at most.")
    sources = s.ListField(child=s.ListField(child=s.CharField()), help_text="For each of those ids.")
    size = s.IntegerField(help_text="How many items it rules on.")
    query = s.CharField(allow_blank=True)
    user = s.CharField(allow_null=True)
    created_at = s.DateTimeField()
    undone_at = s.DateTimeField(allow_null=True)


class MergeSerializer(s.Serializer):
    entities = s.ListField(child=s.CharField(), min_length=2, max_length=review.MOST_GROUPS)


@project_call("GET review/entities/", Role.REVIEWER, takes=PageQuery, gives=page_of(EntitySerializer))
def list_doubtful_entities(request: CallRequest, project: Project, limit: int, cursor: int | None) -> Json:
    """The entities that are most worth a look."""
    page = page_from(request, queues.doubtful_entities(current_entities(project)), limit, cursor)
    return page | {"results": described_entities(project, page["results"])}


@project_call("GET review/pairs/", Role.REVIEWER, takes=PageQuery, gives=page_of(PairSerializer))
def list_doubtful_pairs(request: CallRequest, project: Project, limit: int, cursor: int | None) -> Json:
    """The pairs that are most worth a look."""
    page = page_from(request, queues.doubtful_pairs(required_run(project)), limit, cursor)
    names = names_of(project, ((pair.left, pair.right) for pair in page["results"]))
    rows = [
        {
            **named_pair(names[pair.left], names[pair.right]),
            "probability": pair.probability,
            "contradiction": pair.contradiction,
            "votes": [{"worker": worker, "same": same} for worker, same in pair.votes],
        }
        for pair in page["results"]
    ]
    return page | {"results": rows}


@project_call("GET review/rankings/", Role.REVIEWER, takes=PageQuery, gives=page_of(RankingSerializer))
def list_doubtful_rankings(request: CallRequest, project: Project, limit: int, cursor: int | None) -> Json:
    """The rankings that are most worth a look."""
    page = page_from(request, queues.doubtful_rankings(required_run(project)), limit, cursor)
    return page | {"results": described_rankings(project, page["results"])}


@project_call("POST review/merge/", Role.REVIEWER, takes=MergeSerializer, gives=DecisionSerializer, status=201)
def merge_entities(request: CallRequest, project: Project, entities: list[str]) -> Json:
    """Decide that whole entities are one."""
    return _described(project, [merging.merge_entities(project, request.user, entities)])[0]


@project_call("POST decisions/", Role.REVIEWER, takes=RulingSerializer, gives=DecisionSerializer, status=201)
def decide(request: CallRequest, project: Project, action: str, groups: list[list[Name]], query: str) -> Json:
    """Merge, split, confirm or rank items. It binds every later run."""
    return _described(project, [review.decide(project, request.user, action, numbers_of(project, groups, query))])[0]


@project_call("GET decisions/", takes=PageQuery, gives=page_of(DecisionSerializer))
def list_decisions(request: CallRequest, project: Project, limit: int, cursor: int | None) -> Json:
    """The decisions, newest first, with those undone."""
    page = page_by_key(request, review.history(project), limit, cursor)
    return page | {"results": _described(project, page["results"])}


@project_call("POST decisions/<int:decision_id>/undo/", Role.REVIEWER, gives=DecisionSerializer)
def undo_decision(request: CallRequest, project: Project, decision_id: int) -> Json:
    """Take a decision back."""
    decision = one(review.history(project), pk=decision_id)
    review.undo(decision)
    return _described(project, [decision])[0]


def _described(project: Project, decisions: Sequence[Decision]) -> list[Json]:
    shown = {decision.pk: _first_items(decision.groups) for decision in decisions}
    names = names_of(project, (group for groups in shown.values() for group in groups))
    firsts = [decision.groups[0][0] for decision in decisions if decision.action == review.Action.RANK]
    queries = dict(Item.numbered(project, firsts).values_list("number", "block"))
    return [
        {
            "id": decision.pk,
            "action": decision.action,
            "groups": [[names[number].id for number in group] for group in shown[decision.pk]],
            "sources": [[names[number].source for number in group] for group in shown[decision.pk]],
            "size": sum(map(len, decision.groups)),
            "query": queries.get(decision.groups[0][0], ""),
            "user": decision.user and decision.user.username,
            "created_at": decision.created_at,
            "undone_at": decision.undone_at,
        }
        for decision in decisions
    ]


def _first_items(groups: list[list[int]]) -> list[list[int]]:
    """Each group keeps at least one, and together about as many as a list shows."""
    return [group[: max(IDS_IN_LIST // len(groups), 1)] for group in groups]
