"""One HTTP request through the guard, within limits of size and time. A failure is an `InputError` that says why."""

import asyncio
import ssl
import time
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from functools import cache

import httpx

from labeling.errors import InputError
from labeling.runtime.web.guard import checked_url, permitted_addresses

AGENT = "Crowdlink"
SECONDS = 20.0


class LostReplyError(InputError):
    """The request may have reached the server, which may have acted on it."""


@dataclass(frozen=True)
class Reply:
    status: int
    headers: httpx.Headers
    body: bytes
    cut_short: bool

    @property
    def retry_after(self) -> float:
        """The seconds that the server asks us to wait, as a number or until a date. At most a day."""
        asked = self.headers.get("Retry-After", "").strip()
        try:
            seconds = float(asked) if asked.isdecimal() else parsedate_to_datetime(asked).timestamp() - time.time()
        except (ValueError, OverflowError):
            return 0
        return min(max(seconds, 0), 24 * 3600)


async def request(
    method: str,
    url: str,
    *,
    allow_private: bool,
    headers: Mapping[str, str] | None = None,
    content: bytes | None = None,
    seconds: float = SECONDS,
    most_bytes: int,
) -> Reply:
    """A redirect is returned and not followed, so that its target passes the guard as a request of its own."""
    target = checked_url(url, allow_private=allow_private)
    sent = {"User-Agent": AGENT, **(headers or {}), "Host": target.netloc.decode(), "Accept-Encoding": "gzip"}
    try:
        # The limit is on the whole exchange: a limit on each read would let a server drip for ever.
        async with asyncio.timeout(seconds), httpx.AsyncHTTPTransport(verify=_certificates()) as transport:
            addresses = await permitted_addresses(target, allow_private=allow_private)
            extensions = {"sni_hostname": target.raw_host.decode(), "timeout": {"connect": seconds / 3}}
            while True:
                pinned = target.copy_with(host=addresses.pop(0))
                message = httpx.Request(method, pinned, headers=sent, content=content, extensions=extensions)
                try:
                    return await _read(await transport.handle_async_request(message), most_bytes)
                except (httpx.ConnectError, httpx.ConnectTimeout):
                    if not addresses:
                        raise
    except (TimeoutError, httpx.HTTPError, ssl.SSLError, zlib.error) as error:
        failure = InputError if isinstance(error, httpx.ConnectError | httpx.ConnectTimeout) else LostReplyError
        if isinstance(error, TimeoutError | httpx.TimeoutException):
            raise failure(f"The server did not answer within {seconds:g} seconds.") from None
        raise failure(f"The request failed: {str(error)[:200] or type(error).__name__}.") from None


def post(url: str, content: bytes, headers: Mapping[str, str], *, allow_private: bool, seconds: float = 10) -> Reply:
    return asyncio.run(
        request(
            "POST", url, allow_private=allow_private, headers=headers, content=content, seconds=seconds, most_bytes=4096
        )
    )


async def _read(response: httpx.Response, most_bytes: int) -> Reply:
    body = bytearray()
    async for chunk in response.aiter_raw():
        body += chunk
        if len(body) > most_bytes:
            break
    await response.aclose()
    if response.headers.get("Content-Encoding", "").lower() in ("gzip", "x-gzip"):
        # Unpacked here, since httpx would unpack a chunk whole, however large it grew.
        body = bytearray(zlib.decompressobj(zlib.MAX_WBITS | 16).decompress(body, most_bytes + 1))
    return Reply(response.status_code, response.headers, bytes(body[:most_bytes]), len(body) > most_bytes)


@cache
def _certificates() -> ssl.SSLContext:
    return httpx.create_ssl_context()
