"""What every worker call shares: a small JSON object in, a JSON object out, and one shape of error."""

import logging
from collections.abc import Callable
from functools import wraps

from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, JsonResponse
from django.views.decorators.csrf import csrf_exempt

from labeling.errors import InputError
from labeling.runtime.protocol import Json, Refusal, database_down, error_response, is_text, json_object

logger = logging.getLogger(__name__)

BODY_BYTES = 64 * 1024
JSON_DEPTH = 8


def json_call(call: Callable[[HttpRequest, str, Json], Json]) -> Callable[[HttpRequest, str], JsonResponse]:
    """Make a view of a call. No cookie carries any authority here, so there is no request to forge."""

    @csrf_exempt
    @wraps(call)
    def view(request: HttpRequest, key: str) -> JsonResponse:
        if request.method != "POST":
            response = error_response(Refusal(405, "method_not_allowed", "Send this call as a POST."))
            response["Allow"] = "POST"
            return response
        try:
            return JsonResponse(call(request, key, _body(request)))
        except InputError as error:
            return error_response(error, "Bearer")
        except (InterfaceError, OperationalError):
            logger.exception("The database failed a worker's call.")
            return error_response(database_down())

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
    if not is_text(text):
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
    return json_object(raw, JSON_DEPTH)
