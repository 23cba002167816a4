from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from crowdlink.server.backups import back_up
from labeling.errors import InputError


class Command(BaseCommand):
    help = "Copy the whole database to one file. The server may go on running."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        try:
            rows = back_up(file)
        except (InputError, OSError) as error:
            raise CommandError(error) from error
        self.stdout.write(f"Wrote {rows:,} rows to {file}. Keep the secret key too: it is not in the backup.")
