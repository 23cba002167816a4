"""Lists come a page at a time. Nothing is counted, so a page is as quick in a large project as in a small one."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from django.db.models import QuerySet
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.utils.urls import replace_query_param

from crowdlink.api.inputs import LARGEST_NUMBER
from labeling.projects.links import absolute_url
from labeling.runtime.protocol import Json

PAGE_ROWS, MOST_ROWS = 50, 200


class PageQuery(s.Serializer):
    limit = s.IntegerField(default=PAGE_ROWS, min_value=1, max_value=MOST_ROWS, help_text="Rows in a page.")
    cursor = s.IntegerField(
        default=None, min_value=0, max_value=LARGEST_NUMBER, help_text="Where the page starts. `next` fills it in."
    )


class SearchQuery(PageQuery):
    q = s.CharField(default="", allow_blank=True, max_length=200, help_text="Text to look for.")


@cache
def page_of(row: type[s.Serializer]) -> type[s.Serializer]:
    """The shape of a page of such rows."""
    fields = {"results": row(many=True), "next": s.CharField(allow_null=True, help_text="The next page's URL.")}
    return type(row.__name__.removesuffix("Serializer") + "PageSerializer", (s.Serializer,), fields)


def page_by_key(request: Request, rows: QuerySet[Any], limit: int, cursor: int | None, key: str = "-pk") -> Json:
    """In the order of a unique number. Rows that are added meanwhile make none repeat or go missing.

    DRF's `CursorPagination` pages querysets alone, and its links ignore `CROWDLINK_PUBLIC_URL`.
    """
    name, side = (key[1:], "lte") if key.startswith("-") else (key, "gte")
    rest = rows if cursor is None else rows.filter(**{f"{name}__{side}": cursor})
    found = list(rest.order_by(key)[: limit + 1])
    return _page(request, found[:limit], getattr(found[limit], name) if len(found) > limit else None)


def page_by_place(request: Request, fetch: Callable[[int, int], Sequence[Any]], limit: int, cursor: int | None) -> Json:
    """`fetch` takes the first row's place and a number of rows."""
    start = cursor or 0
    found = list(fetch(start, limit + 1))
    return _page(request, found[:limit], start + limit if len(found) > limit else None)


def page_from(request: Request, rows: Sequence[Any], limit: int, cursor: int | None) -> Json:
    return page_by_place(request, lambda start, count: rows[start : start + count], limit, cursor)


def _page(request: Request, rows: list[Any], cursor: int | None) -> Json:
    url = absolute_url(request, request.get_full_path())
    return {"results": rows, "next": None if cursor is None else replace_query_param(url, "cursor", cursor)}
