"""Django in this process, on a database that is thrown away."""

import os
import secrets
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from urllib.parse import urlsplit

import django
import psycopg
from django.core.management import call_command


@contextmanager
def scratch_server(postgres: str = "") -> Iterator[None]:
    """On SQLite, or in a new database on this PostgreSQL server. Commands that are started meanwhile use it too."""
    with tempfile.TemporaryDirectory() as folder, _database(postgres) if postgres else nullcontext("") as url:
        os.environ.update(
            DJANGO_SETTINGS_MODULE="crowdlink.settings",
            CROWDLINK_DATA_DIR=folder,
            CROWDLINK_LOG_LEVEL="WARNING",
            CROWDLINK_PUBLIC_URL="",
            CROWDLINK_SECRET_KEY=secrets.token_urlsafe(50),
            DATABASE_URL=url,
            REDIS_URL="",
            # An installed package has its bytecode.
            PYTHONDONTWRITEBYTECODE="",
        )
        django.setup()
        call_command("migrate", verbosity=0)
        yield


@contextmanager
def _database(server: str) -> Iterator[str]:
    name = f"timing_{secrets.token_hex(4)}"
    with psycopg.connect(server, autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {name}")
        try:
            # So that one process does all of a statement's work, and its time is the whole.
            admin.execute(f"ALTER DATABASE {name} SET max_parallel_workers_per_gather = 0")
            yield urlsplit(server)._replace(path=f"/{name}").geturl()
        finally:
            admin.execute(f"DROP DATABASE {name} WITH (FORCE)")
