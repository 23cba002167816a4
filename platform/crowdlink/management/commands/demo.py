import os
from secrets import token_urlsafe
from typing import Any

from django.conf import settings
from django.core.management import CommandError

from crowdlink.environment import IN_DEMO_FOLDER
from crowdlink.management.commands import serve
from labeling.models import Project, User

USER = "admin"


class Command(serve.Command):
    help = "Start a server with sample projects, in a data folder of its own."

    def handle(self, *args: Any, **options: Any) -> None:
        if not os.environ.get(IN_DEMO_FOLDER):
            raise CommandError("Start the demo as `crowdlink demo`, which gives it a database of its own.")
        super().handle(*args, **options)

    def welcome(self, url: str) -> str:
        user, _ = User.objects.get_or_create(username=USER, defaults={"is_staff": True, "is_superuser": True})
        if not user.password:
            self.stdout.write("Making the sample projects…")
            self.stdout.flush()
            # Imported here, since only the first start needs the mathematics in this process.
            from crowdlink.demo.projects import create_samples

            # The password is set last, so any projects of this user are what a start that was cut short left behind.
            Project.objects.filter(memberships__user=user).delete()
            create_samples(user)
        password = token_urlsafe(12)
        user.set_password(password)
        user.save()
        lines = ["", f"Admin:    {url}/admin/", f"User:     {USER}", f"Password: {password}", "", "Label as a worker:"]
        for project in Project.objects.filter(state=Project.State.OPEN).order_by("pk"):
            lines.append(f"  {url}{project.worker_path}  {project.name}")
        lines += ["", f"The demo's data is in {settings.DATA_DIR}. Each start makes a new password. Ctrl+C stops it."]
        return "\n".join(lines)
