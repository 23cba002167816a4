import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from crowdlink.server.backups import back_up, write_backup
from labeling.errors import InputError


class Command(BaseCommand):
    help = "Copy the whole database to one file. The server may go on running."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="or - for standard output")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        piped = str(file) == "-"
        try:
            rows = write_backup(sys.stdout.buffer) if piped else back_up(file)
        except (InputError, OSError) as error:
            raise CommandError(error) from error
        screen, place = (self.stderr, "standard output") if piped else (self.stdout, file)
        screen.write(f"Wrote {rows:,} rows to {place}. Keep the secret key too: it is not in the backup.", str)
