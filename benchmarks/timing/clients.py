"""A requester and a worker who call the server in this process, through all of its middleware."""

import io
from collections import defaultdict
from typing import Any

from django.test import Client

from crowdlink.jobs import run_next
from labeling.models import Job, Project, User
from labeling.projects.access import issue_token


class Requester:
    """Logged in to the admin, and with a token for REST."""

    def __init__(self) -> None:
        self.user = User.objects.create_user("owner", is_staff=True)
        self.client = Client(headers={"host": "localhost", "authorization": f"Token {issue_token(self.user)[1]}"})
        self.client.force_login(self.user)

    def get(self, url: str) -> Any:
        return checked(self.client.get(url))

    def upload(self, url: str, content: bytes, **options: str) -> None:
        checked(self.client.post(url, {"file": io.BytesIO(content), **options}))
        finish_jobs()

    def start(self, project: Project, path: str) -> None:
        checked(self.client.post(rest_path(project, path), {}, "application/json"))
        finish_jobs()


class Worker:
    def __init__(self, project: Project) -> None:
        self.path, self.token = project.worker_path, ""
        self.client = Client(headers={"host": "localhost"})

    def open_page(self) -> None:
        checked(self.client.get(self.path))

    def join(self) -> None:
        self.token = self._call("join/", simulated=True)["token"]

    def answer_a_hit(self, by: str = "") -> None:
        """Items are grouped by this column, and with none they all go together."""
        task = self._call("next/")
        keys = [item["key"] for item in task["items"]]
        self._call("next/", html=True)
        groups = defaultdict(list)
        for item in task["items"]:
            groups[by and (item["fields"][by] or item["key"])].append(item["key"])
        ranked = {"ranking": keys, "ratings": dict.fromkeys(keys, 3)}
        answer = {"groups": list(groups.values())} if task["step"] == "group" else ranked
        self._call("submit/", assignment=task["assignment"], **answer)

    def _call(self, name: str, **body: Any) -> Any:
        headers = {"authorization": f"Bearer {self.token}"}
        return checked(self.client.post(self.path + name, body, "application/json", headers=headers)).json()


def rest_path(project: Project, path: str = "") -> str:
    return f"/api/v1/projects/{project.pk}/{path}"


def checked(response: Any) -> Any:
    if response.status_code >= 300:
        raise RuntimeError(f"{response.request['PATH_INFO']} gave {response.status_code}: {response.content[:300]}")
    return response


def finish_jobs() -> None:
    while run_next():
        pass
    if job := Job.objects.exclude(state=Job.State.DONE).first():
        raise RuntimeError(f"The job {job.kind} is {job.state}: {job.error}")
