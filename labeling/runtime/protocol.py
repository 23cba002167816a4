"""What the workers' calls and REST share: JSON objects of limited depth in, and one shape of error out."""

import json
from typing import Any
from unicodedata import bidirectional, category

from django.http import JsonResponse

from labeling.errors import ConflictError, InputError

Json = dict[str, Any]


class Refusal(InputError):
    """A refusal with an HTTP status of its own."""

    def __init__(self, status: int, code: str, message: str, retry_after: int = 0) -> None:
        super().__init__(message)
        self.status, self.code, self.retry_after = status, code, retry_after


def database_down() -> Refusal:
    return Refusal(503, "unavailable", "The database is not available. Send the same call again shortly.")


def error_response(error: InputError, scheme: str = "") -> JsonResponse:
    """`scheme` names the kind of Authorization header that a 401 asks for."""
    if not isinstance(error, Refusal):
        status, code = (409, "conflict") if isinstance(error, ConflictError) else (400, "invalid")
        error = Refusal(status, code, str(error))
    response = JsonResponse({"error": {"code": error.code, "message": str(error)}}, status=error.status)
    if error.retry_after:
        response["Retry-After"] = str(error.retry_after)
    if error.status == 401 and scheme:
        response["WWW-Authenticate"] = scheme
    return response


def json_object(raw: bytes | str, depth: int, what: str = "The body") -> Json:
    too_deep = InputError(f"{what} is nested deeper than the limit of {depth} levels.")
    try:
        found = json.loads(raw.strip() or "{}")
    except RecursionError:
        raise too_deep from None
    except ValueError:
        raise InputError(f"{what} is not valid JSON.") from None
    if not isinstance(found, dict):
        raise InputError(f"{what} must be a JSON object.")
    if _deeper_than(found, depth):
        raise too_deep
    return found


def is_text(text: str) -> bool:
    """JSON can spell NUL and half a surrogate pair, which no database column holds."""
    return "\0" not in text and text.encode(errors="replace").decode() == text


def is_one_line(text: str) -> bool:
    """Unlike `str.isprintable`, it allows the joiners and wide spaces with which many languages are written."""
    return not any(
        category(character) in ("Cc", "Cs", "Zl", "Zp") or bidirectional(character) in ("LRO", "RLO")
        for character in text
    )


def is_number(text: str) -> bool:
    """A whole number that a database column can hold."""
    return text.isascii() and text.isdecimal() and len(text) < 19


def _deeper_than(value: Json | list[Any], levels: int) -> bool:
    inner = value.values() if isinstance(value, dict) else value
    return not levels or any(_deeper_than(part, levels - 1) for part in inner if isinstance(part, dict | list))
