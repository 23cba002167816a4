"""What every call passes through: the token, the limits on the body, and the one shape of error."""

import logging
from collections.abc import Iterable, Mapping
from typing import IO, Any

from django.conf import settings
from django.core.exceptions import RequestDataTooBig, SuspiciousOperation
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse
from django.views.decorators.csrf import csrf_exempt
from rest_framework import authentication, exceptions, negotiation, parsers, permissions, renderers
from rest_framework.request import Request
from rest_framework.views import APIView

from labeling.errors import InputError
from labeling.models import User
from labeling.projects.access import user_for_token
from labeling.runtime.protocol import Json, Refusal, database_down, error_response, json_object
from labeling.tables.limits import MB

log = logging.getLogger(__name__)

BODY_BYTES = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
JSON_DEPTH = 8


class TokenAuthentication(authentication.TokenAuthentication):
    """No cookie carries any authority here, so there is no request to forge."""

    def authenticate_credentials(self, key: str) -> tuple[User, None]:
        if user := user_for_token(key):
            return user, None
        raise exceptions.AuthenticationFailed


class JsonParser(parsers.JSONParser):
    def parse(self, stream: IO[Any], media_type: str | None = None, parser_context: Mapping | None = None) -> Json:
        return json_object(stream.read(), JSON_DEPTH)


class IgnoreAccept(negotiation.DefaultContentNegotiation):
    """Each call has one kind of reply, whatever a client says that it accepts."""

    def select_renderer(self, request: Request, renderers: Iterable[Any], format_suffix: str | None = None) -> Any:
        renderer = next(iter(renderers))
        return renderer, renderer.media_type


class CallView(APIView):
    authentication_classes = [TokenAuthentication]
    permission_classes = [permissions.IsAuthenticated]
    parser_classes = [JsonParser, parsers.FormParser, parsers.MultiPartParser]
    renderer_classes = [renderers.JSONRenderer]
    content_negotiation_class = IgnoreAccept

    def handle_exception(self, exc: Exception) -> Any:
        return error_response(self._refusal(exc), "Token")

    def _refusal(self, error: Exception) -> InputError:
        match error:
            case InputError():
                return error
            case exceptions.NotAuthenticated():
                return Refusal(401, "not_authenticated", "Send an API token, as `Authorization: Token <token>`.")
            case exceptions.AuthenticationFailed():
                return Refusal(401, "not_authenticated", "The API token is wrong, or has been revoked.")
            case exceptions.MethodNotAllowed():
                return Refusal(405, "method_not_allowed", f"This path takes {', '.join(self.allowed_methods)}.")
            case exceptions.UnsupportedMediaType():
                return Refusal(415, "unsupported_type", "Send the body as application/json, or as a form.")
            case RequestDataTooBig():
                return body_too_large()
            case exceptions.ParseError() | SuspiciousOperation():
                return InputError(f"The request cannot be read. {error}")
        log.error("A call to the API failed.", exc_info=error)
        if isinstance(error, InterfaceError | OperationalError):
            return database_down()
        return Refusal(500, "server_error", "The call failed by a fault of the server's. Its log says more.")


def not_found(what: str) -> Refusal:
    return Refusal(404, "not_found", f"There is no such {what}.")


def body_too_large() -> Refusal:
    return Refusal(413, "too_large", f"Files aside, a body may be at most {BODY_BYTES / MB:g} MB.")


@csrf_exempt
def unknown_path(request: HttpRequest) -> HttpResponse:
    """Also stands in for Django's redirect to the path with a slash, which would turn a POST into a GET."""
    hint = "Paths end in a slash, unless they name a file. /api/v1/docs/ lists them."
    return error_response(Refusal(404, "not_found", f"There is no such call. {hint}"))
