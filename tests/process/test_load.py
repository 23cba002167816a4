"""Real servers with many clients, slow clients and unfit requests. `benchmarks.load` does the same at full size."""

import socket
from contextlib import ExitStack
from urllib.parse import urlsplit

import httpx
import psycopg
import pytest
import redis

from benchmarks.load.crowd import busy_crowd
from benchmarks.load.driver import drive
from benchmarks.load.ours import Crowdlink
from benchmarks.people import people
from crowdlink.server.threads import SMALL_BODY_BYTES
from tests.harness.deployments import healthy
from tests.harness.services import wait_for

pytestmark = pytest.mark.process


def begin_request(server, path, *headers):
    """A POST whose body never comes."""
    client = socket.create_connection(("127.0.0.1", urlsplit(server.url).port), timeout=60)
    client.sendall("\r\n".join([f"POST {path} HTTP/1.1", "Host: localhost", *headers, "", ""]).encode())
    return client


def test_sqlite_is_never_locked_to_answers_during_an_import_an_export_and_training(deploy):
    with deploy("embedded") as server:
        outcome = busy_crowd(server, workers=50, hits=200, import_rows=50_000)

    assert (outcome.tally.errors, outcome.overlaps, outcome.stored_once) == ([], {5: 200}, True)
    assert outcome.answers_during["import"] > 0
    assert outcome.answers_during["training"] > 0


def test_stalled_clients_hold_up_no_worker_and_unfit_bodies_are_refused_unread(deploy):
    with deploy("embedded") as server, ExitStack() as clients:
        crowdlink = Crowdlink(server)
        crowdlink.load(people(20))
        upload = f"/api/v1/projects/{crowdlink.project['id']}/items/"
        headers = [
            f"Authorization: {crowdlink.requester.http.headers['Authorization']}",
            "Content-Type: multipart/form-data; boundary=x",
        ]
        for _ in range(100):
            for path, length in ((upload, 2 * SMALL_BODY_BYTES), ("/w/key/next/", 2), ("/admin/login/", 2)):
                clients.enter_context(begin_request(server, path, *headers, f"Content-Length: {length}")).send(b"-")

        assert healthy(server.url)
        assert drive([crowdlink.join("ada")], 5).cycles == 5
        for path in (upload, "/w/key/submit/", "/admin/login/"):
            for header, status in ((f"Content-Length: {2**30}", b"413"), ("Transfer-Encoding: chunked", b"411")):
                assert clients.enter_context(begin_request(server, path, header)).recv(12) == b"HTTP/1.1 " + status


def test_no_request_fails_after_postgresql_has_restarted(deploy):
    with deploy("production", services=()) as server:

        def statuses():
            return {httpx.get(f"{server.url}/readyz", trust_env=False).status_code for _ in range(20)}

        assert statuses() == {200}
        server.postgres.crash()
        server.postgres.start()
        assert statuses() == {200}


def test_messages_do_not_pile_up_behind_busy_workers_but_a_lost_one_is_sent_again(deploy):
    with deploy("production", services=()) as server, redis.from_url(server.redis.url) as broker:
        requester = server.requester()
        requester.upload(requester.create(), "items", b"id,name\n1,Ada\n")
        wait_for(lambda: broker.llen("quick"))

        def resend():
            with psycopg.connect(server.settings["DATABASE_URL"]) as database:
                database.execute("UPDATE crowdlink_labeling_job SET sent_at = sent_at - interval '1 hour'")
            server.command("shell", "-c", "from labeling.runtime.jobs.queue import send_ready; send_ready()")
            return broker.llen("quick")

        assert resend() == 1
        broker.flushall()
        assert resend() == 1
