from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand, CommandError, call_command
from django.db import connection

from crowdlink.server import web
from labeling.models import User

MIGRATION_LOCK = 0x43524F57


class Command(BaseCommand):
    help = "Bring the database up to date, then serve the web pages and, unless REDIS_URL is set, run the jobs."
    # They would load every view into this process, which serves none.
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 serves other machines too")
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--processes", type=int, default=1, help="web processes; with PostgreSQL, one a core")

    def handle(self, *args: Any, host: str, port: int, processes: int, **options: Any) -> None:
        try:
            address = web.free_address(host, port)
        except OSError as error:
            raise CommandError(f"Cannot listen on {host}, port {port}: {error}. Choose another with --port.") from error
        migrate()
        welcome = self.welcome(web.base_url(address, port))
        connection.close()
        web.serve(address, port, processes, when_listening=lambda: print(welcome, flush=True))

    def welcome(self, url: str) -> str:
        """What is printed once its links can be opened."""
        hint = "" if User.objects.exists() else "\nThere is no account yet. Make one with `crowdlink createsuperuser`."
        return f"Crowdlink is at {url}/admin/ (Ctrl+C stops it).{hint}"


def migrate() -> None:
    """Web processes that start together take turns. The lock ends with the connection."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK])
    call_command("migrate", interactive=False, verbosity=0)
