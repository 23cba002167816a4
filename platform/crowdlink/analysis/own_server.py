"""A server that lasts for one sitting, in a folder and a process of its own, and is driven through REST."""

import os
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import httpx

from crowdlink.server.children import PARENT_VARIABLE, command
from labeling.errors import InputError

POLL_SECONDS = 0.2
_STOP_SECONDS = 20


@dataclass(frozen=True)
class OwnServer:
    client: httpx.Client
    process: "subprocess.Popen[str]"
    log: Path

    def call(self, method: str, path: str, **request: Any) -> httpx.Response:
        """Waits for a server that is still starting."""
        while self.process.poll() is None:
            try:
                response = self.client.request(method, path, **request)
            except httpx.ConnectError:
                time.sleep(POLL_SECONDS)
                continue
            if response.is_error:
                raise InputError(response.json()["error"]["message"])
            return response
        last_words = self.log.read_text(errors="replace").strip().rpartition("\n")[2]
        raise InputError(f"The server for the questions has ended. {last_words}")

    def upload(self, path: str, content: bytes, **options: str) -> None:
        job = self.call("POST", path, files={"file": ("items", content)}, data=options).json()
        while job["state"] in ("queued", "running"):
            time.sleep(POLL_SECONDS)
            job = self.call("GET", f"jobs/{job['id']}/").json()
        if job["state"] != "done":
            raise InputError(job["error"])


@contextmanager
def own_server() -> Iterator[OwnServer]:
    """It listens on this machine only, and takes none of the settings of a real server from the environment."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with tempfile.TemporaryDirectory(prefix="crowdlink-", ignore_cleanup_errors=True) as folder:
        theirs = ("CROWDLINK_", "DATABASE_URL", "REDIS_URL", "DJANGO_")
        environment = {name: value for name, value in os.environ.items() if not name.startswith(theirs)}
        environment |= {"CROWDLINK_DATA_DIR": folder, PARENT_VARIABLE: str(os.getpid())}
        with (
            (log := Path(folder, "log")).open("w") as errors,
            # In a group of its own, it outlives Ctrl+C until the last answer has been fetched.
            subprocess.Popen(
                command("serve-one", "--port", str(port)),
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=errors,
                text=True,
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            ) as process,
        ):
            try:
                token = process.stdout.readline().strip() if process.stdout else ""
                url, headers = f"http://127.0.0.1:{port}/api/v1/", {"Authorization": f"Token {token or 'none'}"}
                with httpx.Client(base_url=url, headers=headers, timeout=None, trust_env=False) as client:
                    yield OwnServer(client, process, log)
            finally:
                process.terminate()
                try:
                    process.wait(_STOP_SECONDS)
                except subprocess.TimeoutExpired:
                    process.kill()
