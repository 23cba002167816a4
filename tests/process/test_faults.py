"""Whatever is killed, no acknowledged answer is lost or doubled, and the work finishes with nobody's help."""

import os
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import pytest
from celery import Celery

from benchmarks.people import people
from labeling.runtime.jobs.queue import TASK_NAME
from learning.maths.model import load_model
from tests.harness.clients import Worker, grouped_by, work_together
from tests.harness.deployments import healthy
from tests.harness.services import wait_for

pytestmark = pytest.mark.process

HITS, OVERLAP = 60, 3
# So many that a run cannot end between a look at it and the signal.
LONG_RUN_ROWS = 20_000
BY_SURNAME = grouped_by(lambda fields: fields.get("surname"))


def launch(requester, rows=HITS * 5):
    items = people(rows, seed=1).write_csv().encode()
    return requester.launched(items, design="random", hits_per_item=2, workers_per_hit=OVERLAP, train_after=10**6)


def crowd(project, urls):
    path = httpx.URL(project["worker_url"]).path
    return [Worker(url + path, f"simulated-{n}", BY_SURNAME) for n, url in enumerate(urls)]


def while_working(workers, fault):
    """Let the fault strike when the workers are in full flow, and let them finish."""
    before = sum(len(worker.acknowledged) for worker in workers)
    with ThreadPoolExecutor(1) as pool:
        working = pool.submit(work_together, workers)
        wait_for(lambda: working.done() or sum(len(worker.acknowledged) for worker in workers) > before + 10)
        fault()
        working.result()


def assert_whole(server, requester, project, workers):
    requester.wait_until_finished(project)
    stored = server.sql("SELECT id, hit_id FROM crowdlink_labeling_assignment WHERE status = 'counted'")
    assert sorted(pk for pk, _ in stored) == sorted(pk for worker in workers for pk in worker.acknowledged)
    assert (len(stored), len({hit for _, hit in stored})) == (HITS * OVERLAP, HITS)
    assert server.sql("SELECT DISTINCT taken FROM crowdlink_labeling_hit") == [(OVERLAP,)]
    assert load_model(requester.get(f"projects/{project['id']}/model/").content).method == "auto"


def children_of(process, word):
    listing = subprocess.run(["ps", "-A", "-ww", "-o", "pid=,ppid=,args="], capture_output=True, text=True).stdout
    rows = (line.split(maxsplit=2) for line in listing.splitlines())
    return [int(pid) for pid, parent, command in rows if int(parent) == process.popen.pid and word in command]


def start_training(server, requester, project):
    """Start a run, and return once it has stored its table of entities, with the rest and the training to come."""
    job = requester.post(f"projects/{project['id']}/runs/")
    wait_for(lambda: server.sql("SELECT id FROM crowdlink_aggregation_runtable LIMIT 1"), what="the run to start")
    return job


def assert_trained_again(server, requester, project, job):
    assert requester.http.get(f"projects/{project['id']}/model/").status_code == 409
    requester.finish(job)
    assert server.sql(f"SELECT attempts FROM crowdlink_labeling_job WHERE id = {job['id']}") == [(2,)]
    assert server.sql("SELECT version FROM crowdlink_aggregation_run") == [(1,)]
    assert load_model(requester.get(f"projects/{project['id']}/model/").content).method == "auto"


def test_the_embedded_server_is_killed_while_workers_answer(deploy):
    with deploy("embedded") as server:
        requester, web = server.requester(), server.processes["web"]
        project = launch(requester)
        workers = crowd(project, [server.url] * 5)

        def kill_and_restart():
            # The parent alone: its children must notice, and free the port.
            web.popen.kill()
            wait_for(lambda: not healthy(server.url), what="the orphans to stop")
            web.kill()
            web.start()

        while_working(workers, kill_and_restart)

        assert_whole(server, requester, project, workers)


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGTERM])
def test_the_embedded_job_runner_is_stopped_in_mid_training(deploy, number):
    with deploy("embedded") as server:
        requester = server.requester()
        project = launch(requester, rows=LONG_RUN_ROWS)
        work_together(crowd(project, [server.url] * 3), most=30)
        (runner,) = children_of(server.processes["web"], "run-jobs slow")

        job = start_training(server, requester, project)
        os.kill(runner, number)

        if number == signal.SIGKILL:
            assert_trained_again(server, requester, project, job)
        else:
            requester.finish(job)
        wait_for(lambda: children_of(server.processes["web"], "run-jobs slow") not in ([], [runner]))


def test_the_server_stops_cleanly_when_asked(deploy):
    with deploy("embedded") as server:
        web = server.processes["web"]
        runners = children_of(web, "run-jobs")

        web.popen.terminate()

        assert (web.popen.wait(60), len(runners)) == (0, 2)
        assert not any(Path(f"/proc/{pid}").exists() for pid in runners)
        assert "Traceback" not in web.log.read_text()


@pytest.fixture
def small_disk(tmp_path):
    folder = tmp_path / "disk"
    folder.mkdir()
    if os.geteuid() or subprocess.run(["mount", "-t", "tmpfs", "-o", "size=32m", "none", folder]).returncode:
        pytest.skip("Only root on Linux can mount a small disk to fill.")
    yield folder
    subprocess.run(["umount", "--lazy", folder], check=True)


def test_a_full_disk_refuses_answers_without_losing_any(deploy, small_disk):
    with deploy("embedded", CROWDLINK_DATA_DIR=str(small_disk)) as server:
        requester = server.requester()
        project = launch(requester)
        workers = crowd(project, [server.url] * 5)
        statuses = set()
        for worker in workers:
            worker.http.event_hooks["response"] = [lambda response: statuses.add(response.status_code)]
        work_together(workers, most=3)

        # An empty log has no room left over, so the next write needs the disk.
        wait_for(lambda: server.sql("PRAGMA wal_checkpoint(TRUNCATE)")[0][0] == 0)
        with pytest.raises(OSError, match="No space"):
            (small_disk / "filler").write_bytes(bytes(32 << 20))
        with ThreadPoolExecutor(1) as pool:
            working = pool.submit(work_together, workers)
            wait_for(lambda: 503 in statuses, what="a refusal")
            (small_disk / "filler").unlink()
            working.result()

        assert statuses == {200, 503}
        assert_whole(server, requester, project, workers)
        assert server.sql("PRAGMA integrity_check") == [("ok",)]


def test_production_survives_losing_a_web_server_redis_and_postgresql(deploy):
    with deploy("production") as server:
        server.add_web("other web", ["crowdlink", "serve"])
        requester = server.requester()
        project = launch(requester)
        workers = crowd(project, list(server.urls.values()) * 3)

        server.redis.kill()
        work_together(workers, most=5)
        job = requester.post(f"projects/{project['id']}/runs/")
        assert requester.job(job)["state"] == "queued"
        # It keeps nothing on disk, so it comes back empty.
        server.redis.start()
        requester.finish(job)

        def crash():
            server.processes["other web"].kill()
            server.postgres.crash()
            server.postgres.start()
            server.processes["other web"].start()

        while_working(workers, crash)

        assert_whole(server, requester, project, workers)


def test_a_celery_worker_is_killed_in_mid_training_and_the_task_is_delivered_twice(deploy):
    with deploy("production") as server:
        requester = server.requester()
        project = launch(requester, rows=LONG_RUN_ROWS)
        work_together(crowd(project, [server.url] * 3), most=30)

        job = start_training(server, requester, project)
        server.processes["worker"].kill()
        server.add("other worker", server.compose_command("worker"))
        with Celery(broker=server.redis.url, set_as_current=False) as sender:
            for _ in range(2):
                sender.send_task(TASK_NAME, [job["id"]], queue="slow", countdown=8)

        assert_trained_again(server, requester, project, job)
