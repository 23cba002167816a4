"""Many rows at once, without the cost of a model instance for each."""

import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import islice
from typing import Any, TypeVar

from django.db import connection, transaction
from django.db.models import Model, QuerySet

T = TypeVar("T")

# Few enough that a transaction holds SQLite's one write lock for some tens of milliseconds.
BATCH_ROWS = 5000
# A writer that waits for SQLite's lock looks again after half as long as it has waited, and at least this often.
LONGEST_NAP_SECONDS = 0.1


def batches(rows: Iterable[T], size: int = BATCH_ROWS) -> Iterator[list[T]]:
    remaining = iter(rows)
    while batch := list(islice(remaining, size)):
        yield batch


@contextmanager
def giving_way() -> Iterator[None]:
    """A transaction of a long series. SQLite keeps no queue, so without a rest after each the workers would starve."""
    with transaction.atomic(savepoint=False):
        start = time.monotonic()
        yield
        if connection.vendor == "sqlite":
            transaction.on_commit(partial(time.sleep, min((time.monotonic() - start) / 2, LONGEST_NAP_SECONDS)))


def insert_rows(model: type[Model], columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Insert values as the database takes them: JSON as text, and no defaults filled in."""
    quote = connection.ops.quote_name
    target = f"{quote(model._meta.db_table)} ({', '.join(map(quote, columns))})"
    with giving_way(), connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            with connection.wrap_database_errors, cursor.copy(f"COPY {target} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)
        else:
            cursor.executemany(f"INSERT INTO {target} VALUES ({', '.join(['%s'] * len(columns))})", list(rows))


def upsert_rows(
    model: type[Model], columns: Sequence[str], rows: Iterable[Sequence[Any]], unique: Sequence[str]
) -> None:
    """As `insert_rows`, but a row replaces the one that has its values in the `unique` columns."""
    names = [connection.ops.quote_name(name) for name in columns]
    sql = f"""
        INSERT INTO {model._meta.db_table} ({", ".join(names)}) VALUES ({", ".join(["%s"] * len(names))})
        ON CONFLICT ({", ".join(map(connection.ops.quote_name, unique))})
        DO UPDATE SET {", ".join(f"{name} = EXCLUDED.{name}" for name in names)}
    """
    with connection.cursor() as cursor:
        cursor.executemany(sql, list(rows))


def refresh_statistics(model: type[Model], added: int) -> None:
    """Call after adding rows. PostgreSQL takes a project or run that it has not seen for tiny, and reads all of it."""
    if connection.vendor == "postgresql" and added > BATCH_ROWS:
        with connection.cursor() as cursor:
            cursor.execute(f"ANALYZE (SKIP_LOCKED) {connection.ops.quote_name(model._meta.db_table)}")


def delete_in_batches(rows: QuerySet[Any]) -> None:
    """Delete without holding up the workers' answers."""
    while pks := list(rows.values_list("pk", flat=True)[:BATCH_ROWS]):
        with giving_way():
            rows.model._default_manager.filter(pk__in=pks).delete()
