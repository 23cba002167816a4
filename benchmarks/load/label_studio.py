"""Label Studio on PostgreSQL under the driver. A task has ten drop-downs, one for each item of a HIT."""

import subprocess
import uuid
from contextlib import ExitStack
from pathlib import Path

import httpx
import polars as pl
import psycopg

from benchmarks.load.driver import HIT_SIZE, OVERLAP, Cycle, Server, client, server_seconds
from tests.harness.deployments import clean_environment
from tests.harness.services import Postgres, Process, free_port, listening

OFFLINE = {"COLLECT_ANALYTICS": "false", "LATEST_VERSION_CHECK": "false", "SENTRY_DSN": "", "FRONTEND_SENTRY_DSN": ""}
CHOICES = "".join(f'<Choice value="{group}"/>' for group in range(HIT_SIZE))
DROP_DOWNS = "".join(
    f'<Choices name="item{place}" toName="text" layout="select">{CHOICES}</Choices>' for place in range(HIT_SIZE)
)
LAYOUT = f'<View><Text name="text" value="$surname"/>{DROP_DOWNS}</View>'
ANSWER = [
    {"from_name": f"item{place}", "to_name": "text", "type": "choices", "value": {"choices": [str(place)]}}
    for place in range(HIT_SIZE)
]


class LabelStudio(Server):
    def __init__(self, python: Path, folder: Path) -> None:
        self.python, self.folder, self.port = python, folder, free_port()

    def __enter__(self) -> "LabelStudio":
        (package,) = self.python.parents[1].glob("lib/*/site-packages/label_studio")
        with ExitStack() as stack:
            self.postgres = Postgres()
            stack.callback(self.postgres.remove)
            self.postgres.start()
            environment = clean_environment(
                **OFFLINE,
                DJANGO_DB="default",
                DJANGO_SETTINGS_MODULE="core.settings.label_studio",
                POSTGRE_HOST="127.0.0.1",
                POSTGRE_PORT=str(self.postgres.port),
                BASE_DATA_DIR=str(self.folder),
                PYTHONPATH=str(package),
            )
            options = [
                "--bind",
                f"127.0.0.1:{self.port}",
                "--workers",
                2,
                "--threads",
                4,
                "--timeout",
                600,
                "--preload",
            ]
            gunicorn = [self.python.with_name("gunicorn"), *options, "core.wsgi:application"]
            self.process = Process(gunicorn, self.folder, env=environment)
            migrate = [self.python, package / "manage.py", "migrate"]
            subprocess.run(migrate, env=environment, cwd=self.folder, check=True, stdout=subprocess.DEVNULL)
            stack.callback(self.process.kill)
            self.process.start().wait_until(lambda: listening(self.port))
            self.owner = self._sign_up("owner")
            self._stop = stack.pop_all()
        return self

    def __exit__(self, *error: object) -> None:
        self._stop.close()

    def processes(self) -> tuple[list[int], list[int]]:
        return [self.process.popen.pid], [self.postgres.pid]

    def load(self, table: pl.DataFrame) -> float:
        settings = {"title": "People", "label_config": LAYOUT, "maximum_annotations": OVERLAP}
        self.project = self.owner.post("/api/projects/", json=settings).raise_for_status().json()["id"]
        tasks, start = table.to_dicts(), server_seconds(self)
        self.owner.post(f"/api/projects/{self.project}/import", json=tasks).raise_for_status()
        return server_seconds(self) - start

    def join(self, name: str) -> Cycle:
        http, project = self._sign_up(name), {"project": self.project}

        def cycle() -> bool:
            task = http.post("/api/dm/actions", params={"id": "next_task", **project}, json=project).raise_for_status()
            answer = {"result": ANSWER, "unique_id": str(uuid.uuid4())}
            http.post(f"/api/tasks/{task.json()['id']}/annotations", json=answer).raise_for_status()
            return True

        return cycle

    def stored(self) -> int:
        with psycopg.connect(self.postgres.url("postgres")) as connection:
            return connection.execute("SELECT id FROM task_completion WHERE project_id = %s", [self.project]).rowcount

    def _sign_up(self, name: str) -> httpx.Client:
        http = client(self.port)
        http.get("/user/signup/").raise_for_status()
        form = {"email": f"{name}@example.org", "password": uuid.uuid4().hex}
        reply = http.post("/user/signup/", data={**form, "csrfmiddlewaretoken": http.cookies["csrftoken"]})
        if not reply.is_redirect:
            raise RuntimeError(f"Label Studio refused to sign {name} up: HTTP {reply.status_code}.")
        http.headers["X-CSRFToken"] = http.cookies["csrftoken"]
        return http
