"""Which thread serves a request, so that neither a slow client nor a slow page holds up the workers.

An event loop waits for clients. A request that has fully arrived goes to one of a few threads that keep a database
connection each: some for the workers, some for joining, which may wait for Prolific, and some for everything else.
An upload or a download has a thread of its own, with a connection only while it lasts.
"""

import asyncio
from collections.abc import AsyncIterator, Callable
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import asynccontextmanager, closing, suppress
from tempfile import SpooledTemporaryFile
from typing import IO, Any

from django.conf import settings
from django.core.handlers.asgi import ASGIRequest
from django.core.handlers.base import BaseHandler
from django.core.signals import request_started
from django.db import connections
from django.http import HttpResponse

from crowdlink.server.bodies import body_length, refusal_of
from crowdlink.server.connections import drop_dead_connection
from crowdlink.server.transport import Client, Message, Receive, Send
from labeling.runtime.protocol import Refusal, error_response

WORKERS_THREADS, JOINING_THREADS, OTHER_THREADS = 3, 2, 5
# Of each at once. More wait their turn, which bounds the temporary files and the database connections.
MOST_UPLOADS = MOST_DOWNLOADS = 16
SMALL_BODY_BYTES = 256 * 1024


class Application:
    def __init__(self) -> None:
        self._django = BaseHandler()
        self._django.load_middleware()
        self._for_workers = ThreadPoolExecutor(WORKERS_THREADS, "workers")
        self._for_joining = ThreadPoolExecutor(JOINING_THREADS, "joining")
        self._for_others = ThreadPoolExecutor(OTHER_THREADS, "others")
        self._uploads, self._downloads = asyncio.Semaphore(MOST_UPLOADS), asyncio.Semaphore(MOST_DOWNLOADS)

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        client = Client(receive, send)
        with SpooledTemporaryFile(2 * SMALL_BODY_BYTES) as body, suppress(ConnectionError, TimeoutError):
            request = ASGIRequest(scope | {"query_string": scope["query_string"].decode(errors="replace")}, body)
            response = await self._response_to(request, client, body)
            if response.streaming:
                await self._download(response, client)
            else:
                await client.begin(response)
                await client.end(response.content)

    async def _response_to(self, request: ASGIRequest, client: Client, body: IO[bytes]) -> Any:
        # A body that its headers rule out stays unread, and a middleware says why.
        length = 0 if refusal_of(request.META) else body_length(request.META)
        try:
            await client.read_into(body, min(length, SMALL_BODY_BYTES))
            if length <= SMALL_BODY_BYTES:
                return await _on(self._threads_for(request.path), self._respond, request, body)
            async with self._uploads, _own_thread() as thread:
                await client.read_into(body, length)
                return await _on(thread, self._respond, request, body)
        except TimeoutError:
            response = error_response(Refusal(408, "too_slow", "The body came too slowly. Send it again."))
            response["Connection"] = "close"
            return response

    def _threads_for(self, path: str) -> Executor:
        if not path.startswith("/w/"):
            return self._for_others
        return self._for_joining if path.endswith("/join/") else self._for_workers

    def _respond(self, request: ASGIRequest, body: IO[bytes]) -> Any:
        body.seek(0)
        drop_dead_connection()
        request_started.send(sender=type(self), scope=request.scope)
        response: Any = self._django.get_response(request)
        if not response.streaming:
            response.close()
        elif request.path.startswith(settings.STATIC_URL):
            # Anyone may ask for these, so they take no download's place.
            with closing(response):
                return HttpResponse(response.getvalue(), status=response.status_code, headers=response.headers)
        return response

    async def _download(self, response: Any, client: Client) -> None:
        async with self._downloads, _own_thread() as thread:
            parts, gone = iter(response), asyncio.create_task(client.gone())
            try:
                await client.begin(response)
                while (part := await _on(thread, next, parts, None)) is not None:
                    if gone.done():
                        return
                    await client.write_part(part)
                await client.end()
            finally:
                gone.cancel()
                thread.submit(response.close)


@asynccontextmanager
async def _own_thread() -> AsyncIterator[Executor]:
    thread = ThreadPoolExecutor(1, "transfer")
    try:
        yield thread
    finally:
        thread.submit(connections.close_all)
        thread.shutdown(wait=False)


async def _on(threads: Executor, function: Callable[..., Any], *arguments: Any) -> Any:
    return await asyncio.get_running_loop().run_in_executor(threads, function, *arguments)
