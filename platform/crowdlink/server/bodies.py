"""Refusing a request by its headers, before any of its body is written to disk."""

from collections.abc import Callable, Mapping
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse

from labeling.errors import InputError
from labeling.runtime.protocol import Refusal, error_response
from labeling.tables.limits import check_upload

View = Callable[[HttpRequest], HttpResponse]


def body_length(meta: Mapping[str, Any]) -> int:
    length = str(meta.get("CONTENT_LENGTH") or "")
    return int(length[:20]) if length.isdecimal() else 0


def refuse_unfit_bodies(view: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        if (refusal := refusal_of(request.META)) is None:
            return view(request)
        if request.path.startswith("/admin/"):
            return HttpResponse(str(refusal), "text/plain; charset=utf-8", refusal.status)
        return error_response(refusal)

    return middleware


def refusal_of(meta: Mapping[str, Any]) -> Refusal | None:
    # Django would take such a body to be empty, and a change would seem to succeed.
    if not meta.get("CONTENT_LENGTH") and "chunked" in meta.get("HTTP_TRANSFER_ENCODING", "").lower():
        return Refusal(411, "length_required", "Send the body with a Content-Length header.")
    try:
        check_upload(body_length(meta) - settings.DATA_UPLOAD_MAX_MEMORY_SIZE)
    except InputError as error:
        return Refusal(413, "too_large", str(error))
    return None
