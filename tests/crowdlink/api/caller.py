"""Calling the API as a program would."""

import io
import json

from django.test import Client

from crowdlink.demo.simulated import catch_up
from labeling.projects.access import issue_token
from tests.factories import make_user


class Caller:
    """Paths are under /api/v1/. Keywords go as JSON, or as a form if there is a `file`."""

    def __init__(self, user=None):
        self.user = user or make_user()
        self.token = issue_token(self.user)[1]
        self.client = Client(headers={"Authorization": f"Token {self.token}"})

    def send(self, method, path, /, **body):
        path = path if path.startswith("http") else f"/api/v1/{path}"
        if method in ("GET", "DELETE"):
            return self.client.generic(method, path, **({"query_params": body} if body else {}))
        if "file" in body:
            files = {name: io.BytesIO(value) for name, value in body.items() if isinstance(value, bytes)}
            return self.client.post(path, body | files)
        return self.client.generic(method, path, json.dumps(body) if body else "", "application/json")

    def ok(self, method, path, status=200, /, **body):
        response = self.send(method, path, **body)
        assert response.status_code == status, content_of(response)
        return response.json() if response.get("Content-Type") == "application/json" else content_of(response)

    def get(self, path, /, **query):
        return self.ok("GET", path, **query)

    def refused(self, method, path, /, **body):
        """The status, code and message."""
        return refusal(self.send(method, path, **body))

    def done(self, path, /, **body):
        """Queue a job, let it run, and return it."""
        job = self.ok("POST", path, 202, **body)
        settle()
        job = self.get(f"jobs/{job['id']}/")
        assert (job["state"], job["error"]) == ("done", ""), job["error"]
        return job

    def rows(self, path, /, **query):
        """Every row of a list."""
        page = self.get(path, **query)
        return page["results"] + (self.rows(page["next"]) if page["next"] else [])


def settle():
    """Sweep and run jobs until nothing is due."""
    while catch_up():
        pass


def content_of(response):
    return b"".join(response.streaming_content) if response.streaming else response.content


def refusal(response):
    (error,) = response.json().values()
    assert response.json() == {"error": {"code": error["code"], "message": error["message"]}}
    return response.status_code, error["code"], error["message"]
