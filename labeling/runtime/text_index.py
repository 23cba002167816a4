"""An index of the letter triples in each item's text: FTS5 in SQLite, and pg_trgm in PostgreSQL.

The table is no model, and backups leave it out, since it is made again from the items. A row's key packs the project
and the item's number, so a project's rows lie together and in order.
"""

from collections.abc import Iterable, Sequence

from django.db import connection

from labeling.runtime.statements import rows

TABLE = "crowdlink_item_text"
SHORTEST_WORD = 3
SPAN = 2**32


def count(project: int) -> int:
    """The rows are those of the project's first items, with no gap."""
    sql = f"SELECT rowid FROM {TABLE} WHERE rowid >= %s AND rowid < %s ORDER BY rowid DESC LIMIT 1"
    return next((key % SPAN + 1 for (key,) in rows(sql, [project * SPAN, (project + 1) * SPAN])), 0)


def add(project: int, texts: Iterable[tuple[int, str]]) -> None:
    keyed = [(project * SPAN + number, text) for number, text in texts]
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.executemany(f"INSERT INTO {TABLE} (rowid, text) VALUES (%s, %s)", keyed)
        elif keyed:
            sql = f"INSERT INTO {TABLE} SELECT * FROM unnest(%s::bigint[], %s::text[])"
            cursor.execute(sql, list(map(list, zip(*keyed, strict=True))))


def remove(project: int, numbers: Sequence[int]) -> None:
    with connection.cursor() as cursor:
        keys = ", ".join(str(project * SPAN + number) for number in numbers)
        cursor.execute(f"DELETE FROM {TABLE} WHERE rowid IN ({keys or 'NULL'})")


def scrub() -> None:
    """FTS5 only marks what is removed. This rewrites the index without it."""
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            cursor.execute(f"INSERT INTO {TABLE} ({TABLE}) VALUES ('optimize')")


def find(project: int, words: Sequence[str], among: range, limit: int) -> list[int]:
    """The first of these numbers whose text holds all of the words. If all are short, the texts are read."""
    if connection.vendor == "sqlite":
        tests, values = ["instr(text, %s)"] * len(words), list(words)
        triples = {word[at : at + SHORTEST_WORD] for word in words for at in range(len(word) - SHORTEST_WORD + 1)}
        if triples:
            tests.append(f"{TABLE} MATCH %s")
            values.append(" ".join('"{}"'.format(triple.replace('"', '""')) for triple in sorted(triples)))
    else:
        tests = ["text LIKE %s"] * len(words)
        values = [f"%{connection.ops.prep_for_like_query(word)}%" for word in words]
    sql = f"SELECT rowid FROM {TABLE} WHERE {' AND '.join(['rowid >= %s AND rowid < %s', *tests])} ORDER BY 1 LIMIT %s"
    ends = [project * SPAN + end for end in (among.start, among.stop)]
    # Not a prepared statement: the best plan depends on the words.
    with connection.cursor() as cursor:
        cursor.execute(sql, [*ends, *values, limit])
        return [key % SPAN for (key,) in cursor.fetchall()]


def settle() -> None:
    """After many rows. PostgreSQL reads new entries one by one until they are merged, and plans by its statistics."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute(f"SELECT gin_clean_pending_list(to_regclass('{TABLE}_triples'))")
            cursor.execute(f"ANALYZE (SKIP_LOCKED) {TABLE}")
