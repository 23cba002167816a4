"""Which thread serves a request, so that neither a slow client nor a slow page holds up the workers.

The server's own threads are many, and wait for clients. A request that has fully arrived goes to one of a few
threads that keep a database connection each: some for the workers, and some for everything else. Uploads and
downloads stay on the server's thread, which has a connection only while they last.
"""

import io
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from typing import Any

from django.core.handlers.wsgi import WSGIHandler
from django.db import connection

from crowdlink.server.bodies import body_length
from crowdlink.server.connections import drop_dead_connection

WORKERS_THREADS, OTHER_THREADS = 3, 5
SMALL_BODY_BYTES = 256 * 1024

Environ = dict[str, Any]


class Application:
    def __init__(self, django: WSGIHandler) -> None:
        self._django = django
        self._for_workers = ThreadPoolExecutor(WORKERS_THREADS, "workers")
        self._for_others = ThreadPoolExecutor(OTHER_THREADS, "others")

    def __call__(self, environ: Environ, start_response: Callable[..., Any]) -> Iterable[bytes]:
        length = body_length(environ)
        if length > SMALL_BODY_BYTES:
            with closing(connection):
                return self._respond(environ, start_response)
        environ["wsgi.input"] = io.BytesIO(environ["wsgi.input"].read(length) if length else b"")
        threads = self._for_workers if environ["PATH_INFO"].startswith("/w/") else self._for_others
        return threads.submit(self._respond, environ, start_response).result()

    def _respond(self, environ: Environ, start_response: Callable[..., Any]) -> Iterable[bytes]:
        drop_dead_connection()
        response: Any = self._django(environ, start_response)
        if getattr(response, "streaming", True):
            return _download(response)
        with closing(response):
            # Granian sends a list in one piece, and any other body through a channel.
            return [response.content]


def _download(response: Any) -> Iterator[bytes]:
    with closing(connection), closing(response):
        yield from response
