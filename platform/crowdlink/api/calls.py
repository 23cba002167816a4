"""Adding a call. One declaration gives its route, the role that it needs, its input, its reply and its schema."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar, cast

from django.db.models import Model, QuerySet
from django.http import HttpResponseBase
from django.urls import URLPattern, path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiResponse, extend_schema, inline_serializer
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response

from crowdlink.api.inputs import Nothing, read_input
from crowdlink.api.views import CallView, not_found
from labeling.models import Project, User
from labeling.projects.access import Role, projects_of, role_of, suffices
from labeling.runtime.protocol import Json, Refusal

Function = TypeVar("Function", bound=Callable[..., Any])
Row = TypeVar("Row", bound=Model)
Shape = type[s.Serializer]

WITH_BODY = ("POST", "PATCH")
ERROR = inline_serializer(
    "Error", {"error": inline_serializer("Reason", {"code": s.CharField(), "message": s.CharField()})}
)
REFUSALS = {"4XX": OpenApiResponse(ERROR, "Refused."), "5XX": OpenApiResponse(ERROR, "Failed, or not available yet.")}


class Download(s.Serializer):
    """Stands for a reply that is a file."""


class CallRequest(Request):
    """A request with a valid token."""

    user: User
    # In the call's project, if it has one.
    role: str


@dataclass(frozen=True)
class Call:
    method: str
    route: str
    function: Callable[..., Any]
    role: str | None
    """The weakest role that may make it, or None for a call outside any project."""
    takes: Shape
    gives: Shape | None
    status: int


CALLS: list[Call] = []


def call(
    line: str, *, role: str | None = None, takes: Shape = Nothing, gives: Shape | None = None, status: int = 200
) -> Callable[[Function], Function]:
    """A call such as "GET tokens/". The function gets the request, then the route's values and the input by name."""

    def register(function: Function) -> Function:
        method, route = line.split()
        CALLS.append(Call(method, route, function, role, takes, gives, status if gives else 204))
        return function

    return register


def project_call(line: str, role: str | None = None, **shapes: Any) -> Callable[[Function], Function]:
    """A call under projects/ID/, whose function also gets the project. Viewers read and owners change, by default."""
    method, _, route = line.partition(" ")
    role = role or (Role.VIEWER if method == "GET" else Role.OWNER)
    return call(f"{method} projects/<int:project_id>/{route}", role=role, **shapes)


def one(rows: QuerySet[Row], **lookup: Any) -> Row:
    if (row := rows.filter(**lookup).first()) is None:
        raise not_found(str(rows.model._meta.verbose_name))
    return row


def url_patterns() -> list[URLPattern]:
    routes: defaultdict[str, dict[str, Any]] = defaultdict(dict)
    for declared in CALLS:
        routes[declared.route][declared.method.lower()] = _documented(declared)(_handler(declared))
    return [
        path(route, type("View", (CallView,), {**handlers, "http_method_names": _with_head(handlers)}).as_view())  # type: ignore[attr-defined]
        for route, handlers in routes.items()
    ]


def _with_head(handlers: dict[str, Any]) -> list[str]:
    return [*handlers, "head"] if "get" in handlers else list(handlers)


def _handler(declared: Call) -> Callable[..., HttpResponseBase]:
    def handle(view: CallView, request: CallRequest, **values: Any) -> HttpResponseBase:
        scope = [_project(request, values.pop("project_id"), declared.role)] if declared.role else []
        if declared.method in WITH_BODY:
            read_input(Nothing, request.query_params)
            given = read_input(declared.takes, cast(Json, request.data), partial=declared.method == "PATCH")
        else:
            given = read_input(declared.takes, request.query_params)
        reply = declared.function(request, *scope, **values, **given)
        if declared.gives is Download:
            return reply
        data = declared.gives(reply, context={"request": request}).data if declared.gives else None
        return Response(data, declared.status, headers={"Cache-Control": "no-store"})

    return handle


def _project(request: CallRequest, pk: int, role: str) -> Project:
    project = projects_of(request.user).filter(pk=pk).first()
    if project is None:
        raise not_found("project, or it is not shared with you")
    request.role = role_of(request.user, project)
    if not suffices(request.role, role):
        raise Refusal(403, "forbidden", f"This needs the role {role} in the project.")
    return project


def _documented(declared: Call) -> Callable[[Function], Function]:
    function, takes = declared.function, None if declared.takes is Nothing else declared.takes
    summary, _, more = (function.__doc__ or "").partition("\n")
    needs = f"Needs the role {declared.role}." if declared.role else ""
    has_body, is_file = declared.method in WITH_BODY, declared.gives is Download
    has_file = any(isinstance(field, s.FileField) for field in declared.takes().fields.values())
    return extend_schema(
        operation_id=function.__name__,
        summary=summary.removesuffix("."),
        description=" ".join([*more.split(), needs]).strip(),
        tags=[function.__module__.rpartition(".")[2]],
        parameters=[takes] if takes and not has_body else [],
        request={"multipart/form-data" if has_file else "application/json": takes} if takes and has_body else None,
        responses={
            **({(200, "*/*"): OpenApiTypes.BINARY} if is_file else {declared.status: declared.gives}),
            **REFUSALS,
        },
    )
