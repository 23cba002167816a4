"""The OpenAPI schema, made from the calls' declarations, and the page for browsing it. Neither holds any data."""

from functools import cache
from typing import Any

from django.http import HttpRequest, JsonResponse
from django.views.decorators.http import require_safe
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.generators import SchemaGenerator

from crowdlink.api.views import TokenAuthentication
from labeling.runtime.protocol import Json


class TokenScheme(OpenApiAuthenticationExtension):
    target_class = TokenAuthentication
    name = "token"

    def get_security_definition(self, auto_schema: Any) -> Json:
        return {"type": "apiKey", "in": "header", "name": "Authorization", "description": "`Token ` and your token."}


@cache
def api_schema() -> Json:
    schema = SchemaGenerator().get_schema(public=True)
    for name, component in schema["components"]["schemas"].items():
        # A call refuses the fields that it does not know.
        if name.endswith("Request"):
            component["additionalProperties"] = False
    return schema


@require_safe
def schema_view(request: HttpRequest) -> JsonResponse:
    return JsonResponse(api_schema())
