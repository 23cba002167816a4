"""A requester and simulated workers who know only the public calls."""

import io
import time
from concurrent.futures import ThreadPoolExecutor
from secrets import token_hex

import httpx
import polars as pl

from tests.harness.services import wait_for


def patiently(client, method, url, **options):
    """Make the call again until the server is there to take it, as the worker page does."""

    def reply():
        try:
            response = client.request(method, url, **options)
        except httpx.TransportError:
            return None
        return [response] if response.status_code < 500 else None

    (response,) = wait_for(reply, what=f"a reply from {url}")
    assert response.is_success, f"{method} {url}: {response.status_code} {response.text[:500]}"
    return response


class Requester:
    def __init__(self, url, token):
        headers = {"Authorization": f"Token {token}"}
        self.http = httpx.Client(base_url=f"{url}/api/v1/", headers=headers, timeout=600, trust_env=False)

    def get(self, path):
        return patiently(self.http, "GET", path)

    def post(self, path, **options):
        response = self.http.post(path, **options)
        assert response.is_success, f"POST {path}: {response.status_code} {response.text[:500]}"
        return response.json()

    def create(self, **settings):
        return self.post("projects/", json={"name": "Test", **settings})

    def upload(self, project, what, content, **options):
        return self.post(f"projects/{project['id']}/{what}/", files={"file": ("upload", content)}, data=options)

    def launched(self, items, options=None, **settings):
        project = self.create(**settings)
        self.finish(self.upload(project, "items", items, **(options or {})))
        self.finish(self.post(f"projects/{project['id']}/launch/"))
        return project

    def job(self, job):
        return self.get(f"jobs/{job['id']}/").json()

    def finish(self, job, seconds=180):
        """Wait for the job, which must succeed."""
        wait_for(lambda: self.job(job)["state"] in ("done", "failed"), seconds, f"job {job['id']}")
        ended = self.job(job)
        assert ended["state"] == "done", ended
        return ended

    def wait_until_finished(self, project, seconds=180):
        wait_for(lambda: self.get(f"projects/{project['id']}/").json()["state"] == "finished", seconds, "the project")

    def table(self, project, name):
        content = self.get(f"projects/{project['id']}/exports/{name}.csv").content
        return pl.read_csv(io.BytesIO(content), infer_schema=False)


class Worker:
    """`respond` is given a task, and returns the answer."""

    def __init__(self, worker_url, name, respond):
        self.name, self.respond = name, respond
        self.http = httpx.Client(base_url=worker_url, timeout=120, trust_env=False)
        token = self.call("join/", worker=name, simulated=True, attempt=token_hex(16))["token"]
        self.http.headers["Authorization"] = f"Bearer {token}"
        self.acknowledged = []

    def call(self, path, **body):
        return patiently(self.http, "POST", path, json=body).json()

    def work(self, most=None, seconds=300):
        """Answer until told that the work is finished, or until this many answers are in."""
        deadline = time.monotonic() + seconds
        while len(self.acknowledged) != most and (task := self.call("next/"))["status"] != "finished":
            assert time.monotonic() < deadline, f"{self.name} was never told that the work is finished."
            if task["status"] == "wait":
                time.sleep(0.3)
                continue
            self.call("submit/", assignment=task["assignment"], **self.respond(task))
            self.acknowledged.append(task["assignment"])


def work_together(workers, **options):
    with ThreadPoolExecutor(len(workers)) as pool:
        list(pool.map(lambda worker: worker.work(**options), workers))


def grouped_by(entity_of):
    """A way to respond that groups the items by what this function makes of their fields."""

    def respond(task):
        groups = {}
        for item in task["items"]:
            groups.setdefault(entity_of(item["fields"]), []).append(item["key"])
        return {"groups": list(groups.values())}

    return respond
