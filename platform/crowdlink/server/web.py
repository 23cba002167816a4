"""The web server, and in the embedded set-up the job runners beside it."""

import ipaddress
import multiprocessing
import os
import socket
import threading
import time
from collections.abc import Callable
from contextlib import suppress

from django.conf import settings
from granian import Granian
from granian.constants import HTTPModes, Interfaces
from granian.log import LogLevels

from crowdlink.server.children import command, supervised


def free_address(host: str, port: int) -> str:
    """The host's address. Granian would share a port that is in use, so that is checked here."""
    family, _, _, _, address = min(socket.getaddrinfo(host, port, type=socket.SOCK_STREAM))
    socket.create_server(address, family=family).close()
    return str(address[0])


def base_url(address: str, port: int) -> str:
    parsed = ipaddress.ip_address(address)
    host = "127.0.0.1" if parsed.is_unspecified else f"[{address}]" if parsed.version == 6 else address
    return settings.PUBLIC_URL or f"http://{host}:{port}"


def serve(address: str, port: int, processes: int, when_listening: Callable[[], object]) -> None:
    """Serve until told to stop."""
    if not settings.PUBLIC_URL and not ipaddress.ip_address(address).is_loopback:
        # Told to serve other machines, but not under which name.
        os.environ.setdefault("CROWDLINK_ALLOWED_HOSTS", "*")
    elif address != "127.0.0.1":
        os.environ.setdefault("CROWDLINK_ALLOWED_HOSTS", address)
    # Training has a process of its own, so that it holds up no import and no planning.
    runners = (
        [] if settings.REDIS_URL else [command("run-jobs", "quick", "network", "money"), command("run-jobs", "slow")]
    )
    # A fork would copy this process's threads' locks and its database connection.
    multiprocessing.set_start_method("spawn", force=True)
    server = Granian(
        "crowdlink.asgi:application",
        address=address,
        port=port,
        interface=Interfaces.ASGINL,
        http=HTTPModes.http1,
        workers=processes,
        websockets=False,
        backlog=4096,
        respawn_failed_workers=True,
        workers_kill_timeout=15,
        log_level=LogLevels.error,
    )
    threading.Thread(target=_await_listening, args=(address, port, when_listening), daemon=True).start()
    with supervised(*runners):
        server.serve()


def _await_listening(address: str, port: int, then: Callable[[], object]) -> None:
    parsed = ipaddress.ip_address(address)
    own = address if not parsed.is_unspecified else "::1" if parsed.version == 6 else "127.0.0.1"
    while True:
        with suppress(OSError):
            socket.create_connection((own, port), timeout=1).close()
            break
        time.sleep(0.01)
    then()
