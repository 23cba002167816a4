from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand, CommandError

from labeling.models import User
from labeling.projects.access import issue_token


class Command(BaseCommand):
    help = "Print a new API token for a user. It cannot be shown again."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("user", help="the user's name")
        parser.add_argument("--name", default="", help="what the token is for")

    def handle(self, *args: Any, user: str, name: str, **options: Any) -> None:
        owner = User.objects.filter(username=user, is_active=True).first()
        if owner is None:
            raise CommandError(f"No active user is named {user!r}. Make one with `crowdlink createsuperuser`.")
        self.stdout.write(issue_token(owner, name[:100])[1])
