"""Where a model is reached. Its key is stored encrypted, and its address passes the same guard as a webhook's."""

from contextlib import suppress

import httpx
from django.conf import settings

from labeling.chat.server import Endpoint
from labeling.errors import ConflictError
from labeling.models import ModelWorker
from labeling.runtime.sealing import seal, unseal

PURPOSE = "Model key"


def checked_endpoint(url: str, model: str, key: str) -> Endpoint:
    return Endpoint(url, model, key, allow_private=settings.ALLOW_PRIVATE_ADDRESSES or _is_named_by_operator(url))


def endpoint_of(model: ModelWorker) -> Endpoint:
    key = unseal(model.sealed_key, PURPOSE) if model.sealed_key else ""
    if key is None:
        raise ConflictError("The server's secret key has changed. Enter the model's API key again.")
    return checked_endpoint(model.url, model.model, key)


def sealed(key: str) -> str:
    return seal(key, PURPOSE) if key else ""


def _is_named_by_operator(url: str) -> bool:
    """By its host, or by its host and port."""
    with suppress(httpx.InvalidURL, ValueError):
        address = httpx.URL(url.strip())
        return any(name.strip().lower() in (address.host, address.netloc.decode()) for name in settings.MODEL_HOSTS)
    return False
