"""The whole database as one file, which restores into SQLite or PostgreSQL, and into any later release.

The file is a zip of a manifest and one JSON Lines member for each table. The manifest names the migrations that
had been applied, so a later release builds that schema, fills it, and migrates on.
"""

import base64
import json
import os
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from typing import IO, Any

from django.core.management import call_command
from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.models import BinaryField, Model

from labeling.errors import ConflictError, InputError
from labeling.models import Project, User
from labeling.runtime.bulk import BATCH_ROWS, batches, insert_rows

FORMAT = 1
MANIFEST = "manifest.json"
CHUNKS_AT_ONCE = 16

Migrations = list[tuple[str, str]]


def back_up(path: Path) -> int:
    """Write a consistent backup while the server runs, and return the number of rows."""
    draft = path.with_name(path.name + ".part")
    try:
        # It holds everything that the platform knows, so only its owner may read it.
        with open(draft, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            rows = write_backup(file)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    return rows


def write_backup(file: IO[bytes]) -> int:
    executor, rows = MigrationExecutor(connection), 0
    applied: Migrations = sorted(executor.loader.applied_migrations)
    if not applied:
        raise ConflictError("The database is empty, so there is nothing to back up. Check the settings.")
    with _snapshot(), zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(MANIFEST, json.dumps({"format": FORMAT, "migrations": applied}))
        for model in _models(executor, applied):
            with archive.open(_member(model), "w", force_zip64=True) as member:
                for batch in _rows(model):
                    member.write("".join(json.dumps(row, default=_as_text) + "\n" for row in batch).encode())
                    rows += len(batch)
    return rows


def restore(file: Path | IO[bytes]) -> None:
    """Fill a database that has no users and no projects. It gets all of the backup's rows or none."""
    tables = connection.introspection.table_names()
    if any(model._meta.db_table in tables and model._default_manager.exists() for model in (User, Project)):
        raise ConflictError("This database is in use. Restore into an empty one, so that nothing is overwritten.")
    try:
        with zipfile.ZipFile(file) as archive:
            models = _build_schema(json.loads(archive.read(MANIFEST)))
            with transaction.atomic(), connection.cursor() as cursor:
                # A server that has started once has made a few rows of its own.
                for statement in connection.ops.sql_flush(no_style(), [model._meta.db_table for model in models]):
                    cursor.execute(statement)
                for model in models:
                    _fill(model, archive)
                for statement in connection.ops.sequence_reset_sql(no_style(), models):
                    cursor.execute(statement)
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, KeyError, ValueError) as error:
        raise InputError("The file is not a Crowdlink backup, or it is damaged.") from error
    call_command("migrate", interactive=False, verbosity=0)


@contextmanager
def _snapshot() -> Iterator[None]:
    """A read-only transaction. Django's own would take SQLite's write lock, and hold up the workers."""
    begin = "BEGIN DEFERRED" if connection.vendor == "sqlite" else "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"
    with connection.cursor() as cursor:
        cursor.execute(begin)
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def _build_schema(manifest: dict[str, Any]) -> list[type[Model]]:
    executor = MigrationExecutor(connection)
    applied: Migrations = [(app, name) for app, name in manifest["migrations"]]
    if manifest["format"] != FORMAT or not executor.loader.graph.nodes.keys() >= set(applied):
        raise InputError("This backup was made by a later release of Crowdlink. Upgrade, then restore it.")
    if not executor.loader.applied_migrations.keys() <= set(applied):
        raise ConflictError("This backup is older than the database's tables. Restore it before the first start.")
    earlier = {parent.key for migration in applied for parent in executor.loader.graph.node_map[migration].parents}
    executor.migrate(sorted(set(applied) - earlier - executor.loader.applied_migrations.keys()))
    return _models(executor, applied)


def _models(executor: MigrationExecutor, applied: Migrations) -> list[type[Model]]:
    """The models as these migrations left them."""
    models = executor.loader.project_state(applied).apps.get_models(include_auto_created=True)
    return [model for model in models if model._meta.managed and not model._meta.proxy]


def _member(model: type[Model]) -> str:
    return f"{model._meta.db_table}.jsonl"


def _batch_size(model: type[Model]) -> int:
    return CHUNKS_AT_ONCE if any(isinstance(field, BinaryField) for field in model._meta.fields) else BATCH_ROWS


def _rows(model: type[Model]) -> Iterator[list[dict[str, Any]]]:
    everything = rest = model._default_manager.order_by("pk").values()
    while batch := list(rest[: _batch_size(model)]):
        yield batch
        rest = everything.filter(pk__gt=batch[-1][model._meta.pk.attname])


def _as_text(value: object) -> str:
    if isinstance(value, bytes | memoryview):
        return base64.b64encode(value).decode()
    return value.isoformat() if isinstance(value, date) else str(value)


def _fill(model: type[Model], archive: zipfile.ZipFile) -> None:
    fields = model._meta.concrete_fields
    with archive.open(_member(model)) as member:
        for batch in batches(map(json.loads, member), _batch_size(model)):
            rows = [[f.get_db_prep_save(f.to_python(row[f.attname]), connection) for f in fields] for row in batch]
            insert_rows(model, [str(field.column) for field in fields], rows)
