"""Browsing the latest entities and rankings, with the decisions that were made since already applied."""

from collections.abc import Sequence
from functools import partial

from rest_framework import serializers as s
from rest_framework_dataclasses.serializers import DataclassSerializer

from aggregation.browsing import CurrentEntities, search_rankings
from aggregation.models import Entity, QueryRanking
from aggregation.queues import members_to_review
from aggregation.results import required_run
from aggregation.review import MOST_ITEMS
from crowdlink.api.calls import CallRequest, project_call
from crowdlink.api.items import ItemPairSerializer, ItemSerializer, described_item, names_of, pair_numbers
from crowdlink.api.paging import SearchQuery, page_by_place, page_of
from crowdlink.api.views import not_found
from crowdlink.pipeline.golden import GoldenValue, golden_record
from labeling.hits.kinds import ENTITIES, RANKINGS, require_goal
from labeling.models import Item, Project
from labeling.projects.access import Role
from labeling.projects.golden import overrule
from labeling.runtime.protocol import Json, Refusal
from learning.explaining import chance_of, reasons_for

IDS_IN_LIST = 20


class EntitySerializer(s.Serializer):
    entity = s.CharField(help_text="As in entities.csv. It lasts from run to run where the entity does.")
    name = s.CharField()
    size = s.IntegerField()
    confidence = s.FloatField(allow_null=True, help_text="Null if a decision has changed it since the run.")
    items = s.ListField(
        child=s.CharField(), help_text=f"Ids, the canonical record's first. A list gives at most {IDS_IN_LIST}."
    )
    sources = s.ListField(child=s.CharField(), help_text="For each of the items. Blank where the project has one.")


class MemberItemSerializer(s.Serializer):
    item = ItemSerializer()
    votes_for = s.IntegerField(allow_null=True, help_text="Votes that it is the same as another member.")
    votes_against = s.IntegerField(allow_null=True)


class GoldenValueSerializer(DataclassSerializer):
    class Meta:
        dataclass = GoldenValue


class OverruleSerializer(s.Serializer):
    column = s.CharField()
    value = s.CharField(allow_null=True, allow_blank=True, help_text="Null lets the column's rule choose again.")


class EntityDetailSerializer(EntitySerializer):
    golden = GoldenValueSerializer(many=True, help_text="Its golden record, column by column.")
    members = MemberItemSerializer(many=True, help_text="Of a large entity, those with the least support.")


class EntityQuery(SearchQuery):
    order = s.ChoiceField(["size", "doubt"], default="size")


class BallotSerializer(s.Serializer):
    worker = s.CharField()
    ranks = s.ListField(child=s.IntegerField(allow_null=True), help_text="For each candidate.")


class RankingSerializer(s.Serializer):
    query = s.CharField()
    candidates = s.ListField(child=s.CharField(), help_text="Best first.")
    scores = s.ListField(child=s.FloatField())
    confidence = s.FloatField()
    votes = BallotSerializer(many=True, help_text="The latest answers.")


class EvidenceSerializer(s.Serializer):
    name = s.CharField()
    weight = s.FloatField(help_text="Above zero it speaks for a match.")


class ReasonsSerializer(s.Serializer):
    reasons = EvidenceSerializer(many=True, help_text="They add up to the log odds.")
    probability = s.FloatField(allow_null=True, help_text="By the content alone.")


@project_call("GET entities/", takes=EntityQuery, gives=page_of(EntitySerializer))
def list_entities(request: CallRequest, project: Project, q: str, order: str, limit: int, cursor: int | None) -> Json:
    """Entities whose items hold all the words in `q`: the largest first, or the most doubtful."""
    search = partial(current_entities(project).search, q, doubtful_first=order == "doubt")
    page = page_by_place(request, search, limit, cursor)
    return page | {"results": described_entities(project, page["results"])}


@project_call("GET entities/<slug:key>/", gives=EntityDetailSerializer)
def get_entity(request: CallRequest, project: Project, key: str) -> Json:
    """An entity, with its items, the votes on them and its golden record.

    A retired id gives its successor, under that one's id. It gets 410 if the entity's items are all gone.
    """
    entity = _successor(project, key)
    votes = members_to_review(entity)
    members = [
        {
            "item": described_item(project, item),
            **dict(zip(("votes_for", "votes_against"), votes[item.number] or (None, None), strict=True)),
        }
        for item in Item.numbered(project, votes).order_by("number")
    ]
    return described_entities(project, [entity], MOST_ITEMS)[0] | {
        "members": members,
        "golden": golden_record(project, entity),
    }


@project_call("POST entities/<slug:key>/golden/", Role.REVIEWER, takes=OverruleSerializer, gives=EntityDetailSerializer)
def overrule_value(request: CallRequest, project: Project, key: str, column: str, value: str | None) -> Json:
    """Choose a value of an entity's golden record."""
    overrule(project, _successor(project, key).items, column, value)
    return get_entity(request, project, key)


@project_call("GET reasons/", takes=ItemPairSerializer, gives=ReasonsSerializer)
def explain_pair(request: CallRequest, project: Project, **pair: str) -> Json:
    """What speaks for and against two items being the same, by the latest model."""
    current_entities(project)
    numbers = pair_numbers(project, pair)
    found = reasons_for(project, numbers).get(numbers[1], [])
    reasons = [{"name": name, "weight": weight} for name, weight in found]
    return {"reasons": reasons, "probability": chance_of(found) if found else None}


@project_call("GET rankings/", takes=SearchQuery, gives=page_of(RankingSerializer))
def list_rankings(request: CallRequest, project: Project, q: str, limit: int, cursor: int | None) -> Json:
    """The queries that hold all the words in `q`, the most doubtful first."""
    require_goal(project, RANKINGS)
    page = page_by_place(request, partial(search_rankings, required_run(project), q), limit, cursor)
    return page | {"results": described_rankings(project, page["results"])}


def current_entities(project: Project) -> CurrentEntities:
    require_goal(project, ENTITIES)
    return CurrentEntities(required_run(project))


def _successor(project: Project, key: str) -> Entity:
    current = current_entities(project)
    if entity := current.successor(key):
        return entity
    raise (
        Refusal(410, "gone", "This entity's items have all been removed.")
        if current.once_was(key)
        else not_found("entity")
    )


def described_entities(project: Project, entities: Sequence[Entity], most: int = IDS_IN_LIST) -> list[Json]:
    names = names_of(project, (entity.items[:most] for entity in entities))
    return [
        {
            "entity": entity.key,
            "name": entity.name,
            "size": entity.size,
            "confidence": entity.confidence,
            "items": [names[number].id for number in entity.items[:most]],
            "sources": [names[number].source for number in entity.items[:most]],
        }
        for entity in entities
    ]


def described_rankings(project: Project, rankings: Sequence[QueryRanking]) -> list[Json]:
    names = names_of(project, (ranking.items for ranking in rankings))
    return [
        {
            "query": ranking.query,
            "candidates": [names[number].id for number in ranking.items],
            "scores": ranking.scores,
            "confidence": ranking.confidence,
            "votes": [{"worker": worker, "ranks": ranks} for worker, ranks in ranking.votes or ()],
        }
        for ranking in rankings
    ]
