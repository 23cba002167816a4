"""The work that the database does for a step, counted and not timed."""

import itertools

from django.db import connection
from django.test.utils import CaptureQueriesContext

ROWS_READ = """
    SELECT SUM(seq_tup_read + idx_tup_fetch)::bigint FROM pg_stat_user_tables
    WHERE relname ~ '_(item|hit|assignment|entity|queryranking|text)$'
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
    if connection.vendor == "sqlite":
        connection.connection.set_progress_handler(None, 0)
    return len(queries), so_far() - before
