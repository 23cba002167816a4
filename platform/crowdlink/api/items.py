"""A project's items. The API names them by the requester's ids and sources; only the database knows them by number."""

from collections.abc import Iterable
from itertools import islice
from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers as s

from crowdlink.api.calls import CallRequest, project_call
from crowdlink.api.jobs import QUEUED
from crowdlink.api.paging import SearchQuery, page_by_key, page_of
from crowdlink.api.views import not_found
from crowdlink.lifecycle import item_erasure
from labeling.errors import InputError, quoted
from labeling.hits.kinds import goal_of
from labeling.items.corrections import request_correction
from labeling.models import Item, Job, Project
from labeling.projects.naming import Name, find_items, in_source, name_of, names_by_number, with_ids
from labeling.projects.searching import search_items
from labeling.runtime.protocol import Json, is_text

SOURCE_HELP = "Needed where several sources have the id."


@extend_schema_field({"type": ["string", "number"]})
class CellField(s.Field):
    def to_internal_value(self, data: Any) -> str:
        if type(data) not in (str, int, float) or not is_text(str(data)):
            raise s.ValidationError("Give text or a number.")
        return str(data)


class ItemSerializer(s.Serializer):
    id = s.CharField(help_text="For ranking: the candidate, with its id in brackets if any.")
    source = s.CharField(help_text="Blank where the project has one.")  # type: ignore[assignment]
    block = s.CharField(help_text="For ranking: the query, written likewise.")
    cells = s.DictField(child=s.CharField())


class ItemQuery(SearchQuery):
    id = s.ListField(child=s.CharField(), required=False, max_length=200, source="ids")
    source = s.CharField(required=False)  # type: ignore[assignment]
    block = s.CharField(required=False)


class NameSerializer(s.Serializer):
    id = s.CharField()
    source = s.CharField(default="", allow_blank=True, help_text=SOURCE_HELP)  # type: ignore[assignment]


class ItemPairSerializer(s.Serializer):
    left = s.CharField(help_text="An item's id.")
    right = s.CharField()
    left_source = s.CharField(default="", allow_blank=True, help_text=SOURCE_HELP)
    right_source = s.CharField(default="", allow_blank=True, help_text=SOURCE_HELP)


class CorrectionSerializer(NameSerializer):
    cells = s.DictField(child=CellField(), help_text="Columns that are not named stay as they are.")


@project_call("GET items/", takes=ItemQuery, gives=page_of(ItemSerializer))
def list_items(
    request: CallRequest,
    project: Project,
    limit: int,
    cursor: int | None,
    q: str,
    ids: list[str] | None = None,
    source: str = "",
    **filters: Any,
) -> Json:
    """The items, in the order of their import. `q` keeps those that have all of its words, whatever their accents."""
    items = Item.visible(project).filter(**filters)
    items = items if ids is None else with_ids(project, items, ids, [source])
    items = in_source(project, items, source) if source else items
    if q:
        found = islice(search_items(project, items, q, cursor or 0), limit + 1)
        items = items.filter(number__in=[item.number for item in found])
    page = page_by_key(request, items, limit, None if q else cursor, "number")
    return page | {"results": [described_item(project, item) for item in page["results"]]}


@project_call("PATCH items/", takes=CorrectionSerializer, **QUEUED)
def correct_item(request: CallRequest, project: Project, cells: dict[str, str] | None = None, **name: str) -> Job:
    """Correct the cells of one item. Answers about it lapse only if it may now match others."""
    return request_correction(project, _one(project, Item.visible(project), name), cells or {})


@project_call("DELETE items/", takes=NameSerializer)
def erase_item(request: CallRequest, project: Project, **name: str) -> None:
    """Erase one item, also one that an import removed, from the items, the answers, the tables and the models."""
    item_erasure.erase_item(project, _one(project, Item.imported(project), name))


def described_item(project: Project, item: Item) -> Json:
    own = project.origins[item.origin]["columns"] if project.origins else [column["name"] for column in project.columns]
    cells = dict.fromkeys(own, "") | item.data
    return name_of(project, item)._asdict() | {"block": item.block, "cells": cells}


def names_of(project: Project, groups: Iterable[Iterable[int]]) -> dict[int, Name]:
    """The name for each number in these groups, with one query."""
    return names_by_number(project, {number for group in groups for number in group})


def numbers_of(project: Project, groups: list[list[Name]], query: str = "") -> list[list[int]]:
    """A candidate is known by its id only within its query."""
    by_query = goal_of(project).query_column
    items = Item.visible(project).filter(block=query) if by_query else Item.visible(project)
    names = [name for group in groups for name in group]
    found = find_items(project, items, names)
    if unknown := [name for name in names if name not in found]:
        within = f" for the query {quoted(query)}" if by_query else ""
        raise not_found(f"item{within}: {quoted(unknown[0])}")
    return [[found[name].number for name in group] for group in groups]


def pair_numbers(project: Project, pair: dict[str, str]) -> list[int]:
    return numbers_of(project, [[Name(pair[side], pair[f"{side}_source"]) for side in ("left", "right")]])[0]


def named_pair(left: Name, right: Name) -> Json:
    return {"left": left.id, "right": right.id, "left_source": left.source, "right_source": right.source}


def _one(project: Project, items: QuerySet[Item], given: dict[str, str]) -> Item:
    if "id" not in given:
        raise InputError("id: This field is required.")
    name = Name(given["id"], given.get("source", ""))
    if (item := find_items(project, items, [name]).get(name)) is None:
        raise not_found(f"item: {quoted(name)}")
    return item
