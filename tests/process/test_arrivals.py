"""A rush of paid workers at an adaptive project, which keeps only a few HITs ready."""

import time
from concurrent.futures import ThreadPoolExecutor

import polars as pl
import pytest

from tests.crowdlink.pipeline.world import people
from tests.harness.clients import Worker, grouped_by

pytestmark = pytest.mark.process

ROWS = [row | {"block": f"shop {shop}", "id": f"{row['id']}-{shop}"} for shop in range(400) for row in people(4)]


def first_task(worker):
    while (reply := worker.call("next/"))["status"] == "wait":
        time.sleep(reply["retry_after"])
    return reply


@pytest.mark.parametrize("kind", ["embedded", "production"])
def test_a_hundred_paid_arrivals_all_get_a_hit_at_the_launch_and_later(deploy, kind):
    with deploy(kind) as server, ThreadPoolExecutor(20) as pool:
        requester = server.requester()
        project = requester.create()
        for page, settings in (
            ("pay", {"rate": "0.10", "pay_open_link": True}),
            ("recruiting", {"workers_per_address": 500}),
        ):
            requester.http.patch(f"projects/{project['id']}/{page}/", json=settings).raise_for_status()
        requester.finish(requester.upload(project, "items", pl.DataFrame(ROWS).write_csv().encode()))
        requester.finish(requester.post(f"projects/{project['id']}/launch/"))
        respond = grouped_by(lambda fields: fields["name"].split()[-1])

        for rush in ("early", "late"):
            workers = [Worker(project["worker_url"], f"simulated-{rush}-{n}", respond) for n in range(100)]
            tasks = list(pool.map(first_task, workers))
            assert [task["status"] for task in tasks] == ["task"] * 100
            workers[0].work(most=1)

        assert server.sql("SELECT COUNT(*) - COUNT(DISTINCT hit_id) FROM crowdlink_labeling_assignment") == [(0,)]
