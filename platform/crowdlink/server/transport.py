"""Reading from a client and writing to one, within time limits and with no thread held."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import IO, Any

from django.http import HttpResponseBase

Message = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]

# A client has this long, and another second for each so many bytes that it moves: a quarter of a 2G phone's speed.
PATIENCE_SECONDS = 20.0
SLOWEST_BYTES_A_SECOND = 4096


class Client:
    """Its methods raise `TimeoutError` if the client is too slow, and `ConnectionError` if it has gone."""

    def __init__(self, receive: Receive, send: Send) -> None:
        self._receive, self._send = receive, send

    async def read_into(self, body: IO[bytes], length: int) -> None:
        """Go on until the file holds at least this many bytes."""
        now = asyncio.get_running_loop().time
        deadline = now() + PATIENCE_SECONDS
        while body.tell() < length:
            async with asyncio.timeout_at(deadline):
                message = await self._receive()
            earned = body.write(message.get("body", b"")) / SLOWEST_BYTES_A_SECOND
            # A quick start buys no long silence.
            deadline = min(deadline + earned, now() + PATIENCE_SECONDS)
            if body.tell() < length and not message.get("more_body"):
                raise ConnectionError("The client left before it had sent the whole body.")

    async def begin(self, response: HttpResponseBase) -> None:
        cookies = (("Set-Cookie", cookie.OutputString()) for cookie in response.cookies.values())
        headers = [(name.encode(), value.encode("latin-1")) for name, value in (*response.items(), *cookies)]
        await self._send({"type": "http.response.start", "status": response.status_code, "headers": headers})

    async def write_part(self, part: bytes) -> None:
        async with asyncio.timeout(PATIENCE_SECONDS + len(part) / SLOWEST_BYTES_A_SECOND):
            await self._send({"type": "http.response.body", "body": part, "more_body": True})

    async def end(self, content: bytes = b"") -> None:
        await self._send({"type": "http.response.body", "body": content})

    async def gone(self) -> None:
        """Wait until the client leaves. Writing does not show it."""
        while (await self._receive())["type"] != "http.disconnect":
            pass
