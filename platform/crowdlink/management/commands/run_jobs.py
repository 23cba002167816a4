from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand, CommandError

from crowdlink.server.children import end_with_parent, lower_priority
from crowdlink.server.runner import run_jobs
from labeling.models import Job


class Command(BaseCommand):
    help = "Run jobs from the database, with no Redis. `serve` starts this by itself."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("lanes", nargs="*", default=Job.Lane.values, help=f"of {', '.join(Job.Lane.values)}")

    def handle(self, *args: Any, lanes: list[str], **options: Any) -> None:
        if unknown := set(lanes) - set(Job.Lane.values):
            raise CommandError(f"No lane is named {min(unknown)!r}. Choose from {', '.join(Job.Lane.values)}.")
        end_with_parent()
        if lanes == [Job.Lane.SLOW]:
            # Workers' requests come first.
            lower_priority()
        run_jobs(lanes)
