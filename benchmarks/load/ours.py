"""Crowdlink under the driver, with the calls that its worker page makes."""

import re
import time
from typing import Any
from urllib.parse import urlsplit

import polars as pl

from benchmarks.load.driver import HIT_SIZE, OVERLAP, Cycle, Server, client, server_seconds
from tests.harness.deployments import Embedded, Production
from tests.harness.services import wait_for

NEVER = 10**9
INDEXED_FROM = 1000


class Crowdlink(Server):
    def __init__(self, deployment: Embedded) -> None:
        self.deployment = deployment
        self.requester = deployment.requester()
        self.project: dict[str, Any] = {}
        self.acknowledged: list[int] = []
        self.is_indexed = False
        # Once this is done the job workers have started, and their start is not counted as an import's.
        self.requester.finish(self.requester.upload(self.requester.create(), "items", b"id,name\n1,Ada\n2,Bo\n"))

    def processes(self) -> tuple[list[int], list[int]]:
        """The application is everything but the database: web, job runners with the sweep, Celery and Redis."""
        application = [process.popen.pid for process in self.deployment.processes.values()]
        return application, [self.deployment.postgres.pid] if isinstance(self.deployment, Production) else []

    def load(self, table: pl.DataFrame, train_after: int = NEVER) -> float:
        design = {"design": "random", "hit_size": HIT_SIZE, "hits_per_item": HIT_SIZE, "workers_per_hit": OVERLAP}
        self.project, self.acknowledged = self.requester.create(**design, train_after=train_after), []
        self.is_indexed = len(table) >= INDEXED_FROM
        content, start = table.write_csv().encode(), server_seconds(self)
        self._finish(self.requester.upload(self.project, "items", content))
        seconds = server_seconds(self) - start
        self._finish(self.requester.post(f"projects/{self.project['id']}/launch/"))
        return seconds

    def join(self, name: str) -> Cycle:
        link = urlsplit(self.project["worker_url"])
        http = client(link.port)

        def call(path: str, **body: object) -> dict[str, Any]:
            return http.post(link.path + path, json=body).raise_for_status().json()

        def cycle() -> bool:
            while (task := call("next/", html=True))["status"] == "wait":
                time.sleep(task["retry_after"])
            if task["status"] == "task":
                keys = list(dict.fromkeys(re.findall(r'data-key="([^"]+)"', task["html"])))
                call("submit/", assignment=task["assignment"], groups=[[key] for key in keys])
                self.acknowledged.append(task["assignment"])
            return task["status"] == "task"

        http.headers["Authorization"] = f"Bearer {call('join/', worker=name, simulated=True)['token']}"
        return cycle

    def settle(self) -> None:
        jobs = f"SELECT 1 FROM crowdlink_labeling_job WHERE project_id = {self.project['id']} AND "
        wait_for(lambda: self.deployment.sql(jobs + "kind = 'screen' AND state = 'done'"), what="the first screening")
        # The import's index is queued only once the project has no other job, so an empty queue proves nothing.
        if self.is_indexed:
            wait_for(lambda: self.deployment.sql(jobs + "kind = 'index-items' AND state = 'done'"), what="the index")
        wait_for(lambda: not self.deployment.sql(jobs + "state IN ('queued', 'running')"), what="the other jobs")

    def stored(self) -> int:
        return len(self.answers())

    def answers(self) -> list[tuple[int, int, str]]:
        """Each answer's assignment, HIT and status."""
        where = f"project_id = {self.project['id']} AND answer IS NOT NULL"
        return self.deployment.sql(f"SELECT id, hit_id, status FROM crowdlink_labeling_assignment WHERE {where}")

    def _finish(self, job: dict[str, Any]) -> None:
        """Asking seldom, since the asking is counted too, but soon enough to leave out the next job."""
        while self.requester.job(job)["state"] in ("queued", "running"):
            time.sleep(0.2)
        self.requester.finish(job)
