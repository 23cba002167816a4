"""A worker's calls and the sweep read no more in a large project than in a small one. Nothing here is timed."""

import itertools

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.harness.situations import POLL_AFTER_MANY, situations

pytestmark = pytest.mark.django_db(transaction=True)

LARGE = 100_000 if connection.vendor == "sqlite" else 20_000
ROWS_READ = """
    SELECT SUM(seq_tup_read + idx_tup_fetch)::bigint FROM pg_stat_user_tables WHERE relname ~ '_(item|hit|assignment)$'
"""


def effort(step):
    """Its statements, and the rows that PostgreSQL read or the tens of instructions that SQLite ran."""
    ticks = itertools.count()

    def so_far():
        if connection.vendor == "sqlite":
            return next(ticks)
        connection.connection.execute("SELECT pg_stat_force_next_flush()")
        return connection.connection.execute(ROWS_READ).fetchone()[0]

    if connection.vendor == "sqlite":
        connection.connection.set_progress_handler(lambda: next(ticks) < 0, 10)
    before = so_far()
    with CaptureQueriesContext(connection) as queries:
        step()
    return len(queries), so_far() - before


def efforts(hits, analyze):
    found = {}
    for name, step in situations(hits, repeats=2):
        if analyze:
            connection.cursor().execute("ANALYZE")
        step()
        found[name] = effort(step)
        if connection.vendor == "sqlite":
            connection.connection.set_progress_handler(None, 0)
    return found


@pytest.mark.parametrize("statistics", ["none", "stale", "fresh"] if connection.vendor == "postgresql" else ["none"])
def test_the_next_task_does_not_slow_in_a_project_of_many_tasks(statistics):
    small, large = efforts(100, analyze=statistics != "none"), efforts(LARGE, analyze=statistics == "fresh")

    assert {name: count for name, (count, _) in large.items()} == {name: count for name, (count, _) in small.items()}
    # That one poll looks at each HIT that the worker has answered and that is still open.
    del large[POLL_AFTER_MANY]
    assert {name: work for name, (_, work) in large.items() if work > 1.5 * small[name][1] + 20} == {}
