"""Time every admin page on generated projects of growing size, in a SQLite database of its own."""

import argparse
from functools import partial
from statistics import median

from benchmarks.output import print_table, timed
from benchmarks.scratch import scratch_server

REPEATS = 3


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--answers", type=int, nargs="+", default=[10_000, 1_000_000])
    parser.add_argument("--kind", choices=["clustering", "rank10"], default="clustering")
    options = parser.parse_args()
    with scratch_server():
        measure(options.kind, options.answers)


def measure(kind: str, sizes: list[int]) -> None:
    # These need Django to be set up first.
    from django.db import connection
    from django.test import Client
    from django.test.utils import CaptureQueriesContext

    from benchmarks.large_project import large_project, page_urls
    from labeling.models import User

    owner, client = User.objects.create_user("owner", is_staff=True), Client(headers={"host": "localhost"})
    client.force_login(owner)
    rows: dict[str, list[str]] = {}
    for answers in sizes:
        for name, url in page_urls(large_project(owner, kind, answers)).items():
            with CaptureQueriesContext(connection) as queries:
                response, first = timed(partial(client.get, url))
                statements = len(queries)
            if response.status_code != 200:
                raise SystemExit(f"{url} gave the status {response.status_code}.")
            usual = median(timed(partial(client.get, url))[1] for _ in range(REPEATS))
            rows.setdefault(name, [name]).append(f"{usual * 1000:.0f} ({first * 1000:.0f}), {statements}")
    title = f"{kind}: CPU milliseconds (on the first visit), SQL statements"
    print_table(title, ["page", *(f"{answers:,} answers" for answers in sizes)], rows.values())


if __name__ == "__main__":
    main()
