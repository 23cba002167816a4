"""Django in this process, on a SQLite database that is thrown away."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

import django
from django.core.management import call_command


@contextmanager
def scratch_server() -> Iterator[None]:
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(
            DJANGO_SETTINGS_MODULE="crowdlink.settings",
            CROWDLINK_DATA_DIR=folder,
            CROWDLINK_PUBLIC_URL="",
            DATABASE_URL="",
            REDIS_URL="",
        )
        django.setup()
        call_command("migrate", verbosity=0)
        yield
