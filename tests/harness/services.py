"""Real processes on loopback, for tests and benchmarks: PostgreSQL, Redis, and anything else with a command."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psycopg


class MissingProgramError(Exception):
    pass


def program(name):
    """Debian keeps PostgreSQL's programs off the PATH."""
    found = [*filter(None, [shutil.which(name)]), *map(str, Path("/usr/lib/postgresql").glob(f"*/bin/{name}"))]
    if not found:
        raise MissingProgramError(f"{name} is not installed.")
    return found[0]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def wait_for(condition, seconds=180, what=""):
    """The condition's first true value. The limit only ends a test that would otherwise hang."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Gave up waiting for {what or condition}.")
        time.sleep(0.1)
    return value


def listening(port):
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


class Process:
    """A command that can be stopped and started again. It leads a process group, so its children end with it."""

    def __init__(self, arguments, folder, **options):
        self.arguments, self.options = [str(word) for word in arguments], options
        self.folder = Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        self.log = self.folder / "output.log"
        self.popen = None

    def start(self):
        with self.log.open("ab") as log:
            streams = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log}
            self.popen = subprocess.Popen(
                self.arguments, cwd=self.folder, start_new_session=True, **streams, **self.options
            )
        return self

    def kill(self):
        if self.popen:
            with suppress(ProcessLookupError):
                os.killpg(self.popen.pid, signal.SIGKILL)
            self.popen.wait()
            self.popen = None

    def wait_until(self, condition):
        def met():
            assert self.popen.poll() is None, self.log.read_text()
            return condition()

        wait_for(met, what=" ".join(self.arguments))


class Redis(Process):
    def __init__(self, folder):
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"
        super().__init__([program("redis-server"), "--bind", "127.0.0.1", "--port", self.port, "--save", ""], folder)

    def start(self):
        super().start().wait_until(lambda: listening(self.port))
        return self


class Postgres:
    """A cluster of its own. PostgreSQL refuses to run as root, so root runs it as the user `postgres`."""

    def __init__(self):
        self.control = Path(program("initdb")).resolve().with_name("pg_ctl")
        self.port = free_port()
        self.folder = Path(tempfile.mkdtemp(prefix="crowdlink-postgres-"))
        self.user = "postgres" if os.geteuid() == 0 else None
        if self.user:
            shutil.chown(self.folder, self.user)
        self._control("initdb", "-o", "-A trust -E UTF8 -U postgres --no-sync")

    def start(self):
        self._control("start", "-l", self.folder / "log", "-o", f"-h 127.0.0.1 -p {self.port} -k {self.folder}")
        return self

    @property
    def pid(self):
        return int((self.folder / "postmaster.pid").read_text().split()[0])

    def crash(self):
        """Stop with no checkpoint, so that the next start must recover."""
        self._control("stop", "-m", "immediate")

    def remove(self):
        with suppress(subprocess.CalledProcessError):
            self.crash()
        shutil.rmtree(self.folder)

    def new_database(self, name):
        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self.url(name)

    def url(self, name):
        return f"postgres://postgres@127.0.0.1:{self.port}/{name}"

    def _control(self, *arguments):
        command = [self.control, "-D", self.folder, *arguments]
        subprocess.run(command, check=True, cwd=self.folder, user=self.user, stdout=subprocess.DEVNULL)
