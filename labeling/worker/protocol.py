"""What every worker call shares: a small JSON object in, a JSON object out, and one shape of error."""

import json
import logging
from collections.abc import Callable
from functools import wraps
from typing import Any

from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, JsonResponse
from django.views.decorators.csrf import csrf_exempt

from labeling.errors import ConflictError, InputError
from labeling.recruiting.refusals import TryLaterError

logger = logging.getLogger(__name__)

Json = dict[str, Any]

BODY_BYTES = 64 * 1024
JSON_DEPTH = 8


class Refusal(InputError):
    """A refusal with an HTTP status of its own."""

    def __init__(self, status: int, code: str, message: str) -> None:
        super().__init__(message)
        self.status, self.code = status, code


def json_call(call: Callable[[HttpRequest, str, Json], Json]) -> Callable[[HttpRequest, str], JsonResponse]:
    """Make a view of a call. No cookie carries any authority here, so there is no request to forge."""

    @csrf_exempt
    @wraps(call)
    def view(request: HttpRequest, key: str) -> JsonResponse:
        if request.method != "POST":
            return _error(405, "method_not_allowed", "Send this call as a POST.", Allow="POST")
        try:
            return JsonResponse(call(request, key, _body(request)))
        except InputError as error:
            status, code = (409, "conflict") if isinstance(error, ConflictError) else (400, "invalid")
            headers = {"Retry-After": str(error.retry_after)} if isinstance(error, TryLaterError) else {}
            return _error(getattr(error, "status", status), getattr(error, "code", code), str(error), **headers)
        except (InterfaceError, OperationalError):
            logger.exception("The database failed a worker's call.")
            return _error(503, "unavailable", "The database is not available. Send the same call again shortly.")

    return view


def bearer_token(request: HttpRequest) -> str:
    scheme, _, token = request.META.get("HTTP_AUTHORIZATION", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""


def text_in(body: Json, name: str) -> str:
    """An optional text. A whole number will do, as ids often are."""
    value = body.get(name)
    if value is not None and type(value) not in (str, int):
        raise InputError(f"`{name}` must be text.")
    text = "" if value is None else str(value)
    # JSON can spell NUL and half a surrogate pair, which no database column holds.
    if "\0" in text or text.encode(errors="replace").decode() != text:
        raise InputError(f"`{name}` holds a character that is not text.")
    return text


def flag_in(body: Json, name: str) -> bool:
    value = body.get(name)
    if value is not None and not isinstance(value, bool):
        raise InputError(f"`{name}` must be true or false.")
    return bool(value)


def _body(request: HttpRequest) -> Json:
    raw = request.read(BODY_BYTES + 1)
    if len(raw) > BODY_BYTES:
        raise Refusal(413, "too_large", f"The body is larger than the limit of {BODY_BYTES // 1024} KB.")
    too_deep = InputError(f"The body is nested deeper than the limit of {JSON_DEPTH} levels.")
    try:
        body = json.loads(raw.strip() or b"{}")
    except RecursionError:
        raise too_deep from None
    except ValueError:
        raise InputError("The body is not valid JSON.") from None
    if not isinstance(body, dict):
        raise InputError("The body must be a JSON object.")
    if _deeper_than(body, JSON_DEPTH):
        raise too_deep
    return body


def _deeper_than(value: Json | list[Any], levels: int) -> bool:
    inner = value.values() if isinstance(value, dict) else value
    return not levels or any(_deeper_than(part, levels - 1) for part in inner if isinstance(part, dict | list))


def _error(status: int, code: str, message: str, **headers: str) -> JsonResponse:
    if status == 401:
        headers["WWW-Authenticate"] = "Bearer"
    return JsonResponse({"error": {"code": code, "message": message}}, status=status, headers=headers)
