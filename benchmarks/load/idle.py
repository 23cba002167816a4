"""The share of a core that a server takes while its open projects lie idle: `python -m benchmarks.load.idle`."""

import argparse
import tempfile
import time
from collections.abc import Iterator

from benchmarks.load.driver import server_seconds
from benchmarks.load.ours import NEVER, Crowdlink
from benchmarks.output import print_table
from tests.harness.deployments import CHECKOUT, Embedded, Production

# The job runners look for work more often in the minute after a job.
SETTLING_SECONDS = 65
# One transaction, so that the sweep does not keep looking at the first while the last are made.
MAKE = f"""
import sys
sys.path.append({str(CHECKOUT)!r})
from django.db import transaction
from labeling.models import Project, User
from tests.factories import answer, make_open_project, make_worker
with transaction.atomic():
    for number in range(Project.objects.filter(state="open").count(), {{count}}):
        design = Project.Design.values[number % 2]
        project = make_open_project(owner=User.objects.first(), design=design, train_after={NEVER})
        for _ in range(3):
            answer(make_worker(project))
"""


def shares(server: Crowdlink, counts: list[int], seconds: float) -> Iterator[str]:
    for count in counts:
        server.deployment.command("shell", "--command", MAKE.format(count=count))
        time.sleep(SETTLING_SECONDS)
        before = server_seconds(server)
        time.sleep(seconds)
        yield f"{(server_seconds(server) - before) / seconds:.1%}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--projects", type=int, nargs="+", default=[1000])
    parser.add_argument("--seconds", type=float, default=30)
    options = parser.parse_args()
    rows = []
    for name, kind in (("SQLite", Embedded), ("PostgreSQL, Redis and Celery", Production)):
        with tempfile.TemporaryDirectory() as folder, kind(folder) as deployment:
            rows.append([name, *shares(Crowdlink(deployment), options.projects, options.seconds)])
    print_table("All processes together", ["Server", *(f"{count:,} projects" for count in options.projects)], rows)


if __name__ == "__main__":
    main()
