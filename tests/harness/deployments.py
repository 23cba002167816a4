"""Crowdlink as an operator runs it: embedded, or by the commands in docker-compose.yml."""

import os
import shlex
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import httpx
import psycopg
import yaml

from tests.harness.clients import Requester
from tests.harness.services import Postgres, Process, Redis, free_port

CHECKOUT = Path(__file__).parents[2]
BIN = Path(sys.executable).parent


def clean_environment(**settings):
    ours = ("CROWDLINK_", "DJANGO_", "DATABASE_URL", "REDIS_URL")
    return {name: value for name, value in os.environ.items() if not name.startswith(ours)} | settings


def healthy(url):
    try:
        return httpx.get(f"{url}/healthz", trust_env=False).is_success
    except httpx.TransportError:
        return False


def compose_services():
    return yaml.safe_load((CHECKOUT / "docker-compose.yml").read_text())["services"]


class Embedded:
    """`crowdlink serve` on SQLite. Use it in a `with` block, which ends every process that it started."""

    def __init__(self, folder, **settings):
        self.folder = Path(folder)
        self.settings = {"CROWDLINK_DATA_DIR": str(self.folder / "data"), **settings}
        self.processes = {}
        self.urls = {}

    def __enter__(self):
        try:
            self.start()
        except BaseException:
            self.close()
            raise
        return self

    def __exit__(self, kind, error, traceback):
        self.close()
        if error:
            for name, process in self.processes.items():
                print(f"--- {name}\n{process.log.read_text()[-4000:]}")

    @property
    def url(self):
        return self.urls["web"]

    def start(self):
        self.add_web("web", ["crowdlink", "serve"])

    def close(self):
        for process in self.processes.values():
            process.kill()

    def add(self, name, arguments):
        environment = clean_environment(**self.settings)
        self.processes[name] = Process(
            [BIN / arguments[0], *arguments[1:]], self.folder / name, env=environment
        ).start()

    def add_web(self, name, arguments):
        port = free_port()
        self.urls[name] = f"http://127.0.0.1:{port}"
        # The last value of an option wins, so a test never listens beyond loopback.
        self.add(name, [*arguments, "--host", "127.0.0.1", "--port", port])
        self.wait_for_web(name)

    def wait_for_web(self, name="web"):
        self.processes[name].wait_until(lambda: healthy(self.urls[name]))

    def command(self, *arguments):
        """Run `crowdlink` with this deployment's settings, and return what it printed."""
        environment = clean_environment(**self.settings)
        done = subprocess.run(
            [BIN / "crowdlink", *map(str, arguments)], env=environment, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    def requester(self, name="ada"):
        self.command("createsuperuser", "--noinput", "--username", name, "--email", f"{name}@example.org")
        return Requester(self.url, self.command("create-token", name).splitlines()[-1])

    def sql(self, query):
        with closing(sqlite3.connect(Path(self.settings["CROWDLINK_DATA_DIR"], "crowdlink.sqlite3"), 60)) as connection:
            return connection.execute(query).fetchall()


class Production(Embedded):
    """PostgreSQL, Redis, and each of Compose's services in a folder of its own."""

    def __init__(self, folder, services=("worker", "quick-worker", "beat"), **settings):
        # A path at which no folder can be made, since these processes must need no disk.
        super().__init__(folder, CROWDLINK_DATA_DIR=f"{os.devnull}/none", **settings)
        self.services = services
        self.postgres = None

    def start(self):
        self.redis = self.processes["redis"] = Redis(self.folder / "redis").start()
        self.postgres = Postgres()
        database = self.postgres.start().new_database("crowdlink")
        self.settings |= {"DATABASE_URL": database, "REDIS_URL": self.redis.url, "CROWDLINK_SECRET_KEY": "test " * 12}
        self.add_web("web", self.compose_command("web"))
        for name in self.services:
            self.add(name, self.compose_command(name))

    def close(self):
        super().close()
        if self.postgres:
            self.postgres.remove()

    @staticmethod
    def compose_command(service):
        return shlex.split(compose_services()[service]["command"])

    def sql(self, query):
        with psycopg.connect(self.settings["DATABASE_URL"]) as connection:
            return connection.execute(query).fetchall()
