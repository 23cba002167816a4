"""The application under clients that are slow or leave, with no socket between them."""

import asyncio
import itertools

import pytest
from django.http import HttpResponse, StreamingHttpResponse
from django.urls import path

from crowdlink.server import transport
from crowdlink.server.threads import SMALL_BODY_BYTES, Application

pytestmark = [pytest.mark.urls(__name__), pytest.mark.django_db(transaction=True)]

urlpatterns = [
    path("w/count/", lambda request: HttpResponse(str(len(request.read())))),
    path("endless/", lambda request: StreamingHttpResponse(itertools.repeat(b"row"))),
]


def exchange(path, parts=(), length=0, *, then="stall", reads=1000):
    """What a client gets who sends these parts and then stalls or leaves, and who reads this many messages."""
    waiting, got = list(parts), []

    async def receive():
        if waiting:
            return {"type": "http.request", "body": waiting.pop(0), "more_body": True}
        return await asyncio.Future() if then == "stall" else {"type": "http.disconnect"}

    async def send(message):
        got.append(message)
        if len(got) >= reads:
            await asyncio.Future()

    headers = [(b"host", b"testserver"), (b"content-length", str(length).encode())]
    scope = {"type": "http", "method": "GET", "path": path, "query_string": b"q=\xff", "headers": headers}
    asyncio.run(asyncio.wait_for(Application()(scope, receive, send), 60))
    return got


@pytest.mark.parametrize("size", [3, SMALL_BODY_BYTES])
def test_a_body_arrives_whole_and_one_that_stalls_or_breaks_off_reaches_no_view(monkeypatch, size):
    parts = [b"x" * size] * 3
    assert exchange("/w/count/", parts, 3 * size)[1]["body"] == str(3 * size).encode()
    assert exchange("/w/count/", parts, 4 * size, then="leave") == []

    monkeypatch.setattr(transport, "PATIENCE_SECONDS", 0.05)

    assert exchange("/w/count/", parts, 4 * size)[0]["status"] == 408


@pytest.mark.parametrize("client", [{"then": "leave"}, {"reads": 3}])
def test_a_download_stops_unfinished_when_its_client_leaves_or_stops_reading(monkeypatch, client):
    monkeypatch.setattr(transport, "PATIENCE_SECONDS", 0.05)

    start, *parts = exchange("/endless/", **client)

    assert (start["status"], len(parts) < 10, all(part["more_body"] for part in parts)) == (200, True, True)


def test_a_static_file_is_sent_in_one_piece():
    _, content = exchange("/static/worker/icon.svg")

    assert content["body"].startswith(b"<svg")
