"""How long the commands that have no input take to start."""

import socket
import subprocess
import sys
import time

import httpx
import psutil

from benchmarks.timing.costs import Cost, Meter
from labeling.models import User

LONGEST_START_SECONDS = 300


def measure(meter: Meter, subject: str, size: int) -> None:
    User.objects.create_user("owner")
    commands = (["--help"], ["aggregate", "--help"], ["serve", "--help"], ["create-token", "owner"], ["migrate"])
    for arguments in commands:
        # The first time compiles the bytecode.
        for _ in range(2):
            meter.command(" ".join(arguments), *arguments)
    _until_first_page("serve")
    for name, command in (("serve", "serve"), ("demo, first start", "demo"), ("demo, later starts", "demo")):
        meter.costs[name] = _until_first_page(command)


def _until_first_page(command: str) -> Cost:
    """The cost of all the server's processes together, until it has served the login page."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    arguments = [sys.executable, "-m", "crowdlink", command, "--port", str(port)]
    with subprocess.Popen(arguments, stdout=subprocess.DEVNULL) as server, httpx.Client(trust_env=False) as client:
        try:
            deadline = time.monotonic() + LONGEST_START_SECONDS
            while not _serves(client, f"http://127.0.0.1:{port}/admin/login/"):
                if server.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(f"`crowdlink {command}` did not start.")
                time.sleep(0.05)
            parent = psutil.Process(server.pid)
            processes = [parent, *parent.children(recursive=True)]
            seconds = sum(sum(process.cpu_times()[:2]) for process in processes)
            return Cost(seconds, sum(process.memory_info().rss for process in processes) >> 20)
        finally:
            server.terminate()


def _serves(client: httpx.Client, url: str) -> bool:
    try:
        return client.get(url, timeout=LONGEST_START_SECONDS).is_success
    except httpx.TransportError:
        return False
