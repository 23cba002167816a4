"""The reconciliation service over HTTP. Any site may call it: the key opens it, and no cookie does."""

from collections.abc import Callable
from functools import wraps
from urllib.parse import unquote

from django.core.exceptions import RequestDataTooBig
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.urls import URLPattern, re_path
from django.views.decorators.clickjacking import xframe_options_exempt
from django.views.decorators.csrf import csrf_exempt

from crowdlink.api.views import JSON_DEPTH, body_too_large, not_found
from crowdlink.integrations import reconciliation
from crowdlink.integrations.directories import directory_of
from crowdlink.integrations.keys import awaits_first_run, project_for_key, service_path, start_first_run
from labeling.errors import ConflictError, InputError
from labeling.models import Project
from labeling.projects.links import absolute_url
from labeling.runtime.protocol import Json, Refusal, error_response, json_object

Answer = Callable[[HttpRequest, Project, str], Json | HttpResponse]

HEADERS = {
    "Access-Control-Allow-Origin": "*",
    "Access-Control-Allow-Methods": "GET, POST",
    "Access-Control-Allow-Headers": "*",
    "Allow": "GET, HEAD, POST, OPTIONS",
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'none'; style-src 'self'",
    "Referrer-Policy": "no-referrer",
}

urlpatterns: list[URLPattern] = []


def endpoint(route: str) -> Callable[[Answer], Answer]:
    def register(answer: Answer) -> Answer:
        @csrf_exempt
        @xframe_options_exempt
        @wraps(answer)
        def view(request: HttpRequest, key: str) -> HttpResponse:
            # Django logs this path when a request fails.
            request.path = service_path("KEY") + route
            response = HttpResponse(status=204) if request.method == "OPTIONS" else _respond(answer, request, key)
            for name, value in HEADERS.items():
                response[name] = value
            return response

        urlpatterns.append(re_path(rf"^(?P<key>[\w-]+){route and '/' + route}/?$", view))
        return answer

    return register


def _respond(answer: Answer, request: HttpRequest, key: str) -> HttpResponse:
    try:
        if request.method not in ("GET", "HEAD", "POST"):
            raise Refusal(405, "method_not_allowed", "This path takes GET and POST.")
        if (project := project_for_key(key)) is None:
            raise Refusal(401, "not_authenticated", "The key in this address is wrong, or has been revoked.")
        reply = _answer_or_put_off(answer, request, project, key)
    except InputError as error:
        return error_response(error)
    except RequestDataTooBig:
        return error_response(body_too_large())
    return reply if isinstance(reply, HttpResponse) else JsonResponse(reply)


def _answer_or_put_off(answer: Answer, request: HttpRequest, project: Project, key: str) -> Json | HttpResponse:
    try:
        return answer(request, project, key)
    except ConflictError:
        if awaits_first_run(project):
            # OpenRefine tries again by itself after a 503.
            raise Refusal(503, "try_later", "The first results are being worked out.", retry_after=5) from None
        raise


@endpoint("")
def service(request: HttpRequest, project: Project, key: str) -> Json:
    directory = directory_of(project)
    for name, answer in (("queries", reconciliation.reconcile), ("extend", reconciliation.extend)):
        if given := request.POST.get(name) or request.GET.get(name):
            return answer(directory, json_object(given, JSON_DEPTH, name))
    if request.method == "POST":
        raise InputError("Send a form with JSON in the field `queries` or `extend`.")
    start_first_run(project)
    directory.prepare()
    # Clients keep the space with each matched cell, and users share those, so it holds no key.
    space = absolute_url(request, f"/api/v1/projects/{project.pk}/entities/")
    return reconciliation.manifest(directory, project.name, absolute_url(request, service_path(key)), space)


@endpoint("suggest/entity")
def suggest_entity(request: HttpRequest, project: Project, key: str) -> Json:
    return reconciliation.suggest_entities(directory_of(project), _text(request, "prefix"), _number(request, "cursor"))


@endpoint("suggest/property")
def suggest_property(request: HttpRequest, project: Project, key: str) -> Json:
    directory = directory_of(project)
    return reconciliation.suggest_properties(directory, _text(request, "prefix"), _number(request, "cursor"))


@endpoint("properties")
def properties(request: HttpRequest, project: Project, key: str) -> Json:
    return reconciliation.propose_properties(directory_of(project), _number(request, "limit"))


@endpoint("preview")
def preview(request: HttpRequest, project: Project, key: str) -> HttpResponse:
    # OpenRefine leaves `&` and `+` in an id as they are, so the whole rest of the address is tried first.
    whole = unquote(request.META.get("QUERY_STRING", "").removeprefix("id=")).replace("\0", "")
    found = reconciliation.listings_of(directory_of(project), [whole, _text(request, "id")])
    if (listing := found.get(whole) or found.get(_text(request, "id"))) is None:
        raise not_found("entity")
    return render(request, "reconciliation/preview.html", {"listing": listing, "cells": list(listing.cells.items())})


def _text(request: HttpRequest, name: str) -> str:
    return request.GET.get(name, "").replace("\0", "")


def _number(request: HttpRequest, name: str) -> int:
    text = request.GET.get(name) or "0"
    if not text.isdecimal() or len(text) > 9:
        raise InputError(f"`{name}` must be a whole number.")
    return int(text)
