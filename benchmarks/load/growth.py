"""How a cycle's CPU time grows with the project: `python -m benchmarks.load.growth`.

Each size has a database and a process of its own. The sizes take turns, so that both meet the same noise.
"""

import argparse
import os
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from multiprocessing import get_context

import django
from django.core.management import call_command
from django.db import connection

from benchmarks.load.driver import cpu_seconds
from benchmarks.output import print_table
from tests.harness.services import Postgres

ROUNDS, STEPS = 10, 15

_situations: Iterator[tuple[str, Callable[[], object]]]
_step: Callable[[], object]


def _set_up(hits: int, folder: str, database_url: str) -> None:
    global _situations
    settings = {"CROWDLINK_DATA_DIR": folder, "DATABASE_URL": database_url, "REDIS_URL": "", "CROWDLINK_PUBLIC_URL": ""}
    os.environ.update(settings, DJANGO_SETTINGS_MODULE="crowdlink.settings", CROWDLINK_SECRET_KEY="benchmark")
    django.setup()
    call_command("migrate", verbosity=0)
    # It imports models, which needs Django set up.
    from tests.harness.situations import situations

    _situations = situations(hits, ROUNDS * STEPS + 1)


def _next_situation(vacuum: bool) -> str:
    global _step
    name, _step = next(_situations, ("", bool))
    if vacuum and connection.vendor == "postgresql":
        connection.cursor().execute("VACUUM ANALYZE")
    _step()
    return name


def _seconds() -> float:
    backend = [connection.connection.info.backend_pid] if connection.vendor == "postgresql" else []
    database, start = cpu_seconds(backend), time.process_time()
    for _ in range(STEPS):
        _step()
    return time.process_time() - start + cpu_seconds(backend) - database


def rows(sizes: list[int], postgres: Postgres | None) -> Iterator[list[object]]:
    with ExitStack() as stack:
        pools = []
        for hits in sizes:
            folder = stack.enter_context(tempfile.TemporaryDirectory())
            setting = (hits, folder, postgres.new_database(f"hits_{hits}") if postgres else "")
            pools.append(stack.enter_context(ProcessPoolExecutor(1, get_context("spawn"), _set_up, setting)))
        # Just after launch the planner has no statistics. Later, autovacuum has had its time.
        vacuum = False
        while any(names := [pool.submit(_next_situation, vacuum).result() for pool in pools]):
            turns = [[pool.submit(_seconds).result() for pool in pools] for _ in range(ROUNDS)]
            each = [1000 * sum(seconds) / (ROUNDS * STEPS) for seconds in zip(*turns, strict=True)]
            yield [names[0], *(f"{ms:.2f}" for ms in each), f"{each[-1] / each[0]:.2f}"]
            vacuum = True


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hits", type=int, nargs="+", default=[1000, 1_000_000])
    sizes = parser.parse_args().hits
    header = ["Situation", *(f"{hits:,} HITs" for hits in sizes), "Growth"]
    print_table("CPU ms on SQLite", header, rows(sizes, None))
    postgres = Postgres()
    try:
        print_table("CPU ms on PostgreSQL, with the database's", header, rows(sizes, postgres.start()))
    finally:
        postgres.remove()


if __name__ == "__main__":
    main()
