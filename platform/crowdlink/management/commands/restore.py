import shutil
import sys
import tempfile
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from crowdlink.server.backups import restore
from labeling.errors import InputError


class Command(BaseCommand):
    help = "Fill an empty database, SQLite or PostgreSQL, from a file that `backup` wrote."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="or - for standard input")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        try:
            if str(file) == "-":
                # A zip file is read from its end, which a pipe does not allow.
                with tempfile.TemporaryFile() as copy:
                    shutil.copyfileobj(sys.stdin.buffer, copy)
                    restore(copy)
            else:
                restore(file)
        except (InputError, OSError) as error:
            raise CommandError(error) from error
        self.stdout.write("The backup is restored. Start the server with the secret key that it had then.")
