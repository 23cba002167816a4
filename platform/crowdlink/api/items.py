"""A project's items. The API names them by the requester's ids; only the database knows them by number."""

from collections.abc import Iterable
from typing import Any

from rest_framework import serializers as s

from crowdlink.api.calls import CallRequest, project_call
from crowdlink.api.paging import PageQuery, page_by_key, page_of
from crowdlink.api.views import not_found
from labeling.errors import quoted
from labeling.hits.kinds import goal_of
from labeling.models import Item, Project
from labeling.runtime.protocol import Json


class ItemSerializer(s.Serializer):
    id = s.CharField(source="external_id", help_text="For ranking: the candidate, with its id in brackets if any.")
    block = s.CharField(help_text="For ranking: the query, written likewise.")
    cells = s.DictField(source="data", child=s.CharField())


class ItemQuery(PageQuery):
    id = s.ListField(child=s.CharField(), required=False, max_length=200, source="external_id__in")
    block = s.CharField(required=False)


@project_call("GET items/", takes=ItemQuery, gives=page_of(ItemSerializer))
def list_items(request: CallRequest, project: Project, limit: int, cursor: int | None, **filters: Any) -> Json:
    """The items, in the order of their import."""
    return page_by_key(request, Item.visible(project).filter(**filters), limit, cursor, "number")


def ids_of(project: Project, groups: Iterable[Iterable[int]]) -> dict[int, str]:
    """The id for each number in these groups, with one query."""
    numbers = {number for group in groups for number in group}
    return dict(Item.numbered(project, numbers).values_list("number", "external_id"))


def numbers_of(project: Project, groups: list[list[str]], query: str = "") -> list[list[int]]:
    """A candidate is known by its id only within its query."""
    by_query = goal_of(project).query_column is not None
    items = Item.visible(project).filter(block=query) if by_query else Item.visible(project)
    ids = [id_ for group in groups for id_ in group]
    numbers = dict(items.filter(external_id__in=ids).values_list("external_id", "number"))
    if unknown := [id_ for id_ in ids if id_ not in numbers]:
        within = f" for the query {quoted(query)}" if by_query else ""
        raise not_found(f"item{within}: {quoted(unknown[0])}")
    return [[numbers[id_] for id_ in group] for group in groups]
