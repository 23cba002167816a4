from typing import Any

from django.core.management import CommandError

from crowdlink.management.commands import serve
from crowdlink.server.children import end_with_parent
from labeling.models import User
from labeling.projects.access import issue_token


class Command(serve.Command):
    help = "The short-lived server behind `--ask`. It needs an empty data folder, and prints its one user's token."

    def handle(self, *args: Any, **options: Any) -> None:
        end_with_parent()
        super().handle(*args, **options)

    def welcome(self, url: str) -> str:
        if User.objects.exists():
            raise CommandError("This data folder has users. Use `crowdlink serve`.")
        # With no password, nobody can log in to the admin.
        return issue_token(User.objects.create_user("asking", is_staff=True))[1]
