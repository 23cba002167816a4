"""Plain SQL for the statements that run most often. The ORM takes longer to build one than the database to run it."""

from datetime import datetime
from functools import cache
from typing import Any

from django.db import connection
from django.db.models import Model


def rows(sql: str, params: list[Any]) -> list[tuple[Any, ...]]:
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            # Django's cursor writes the values into the text, so PostgreSQL would parse and plan it every time.
            cursor.cursor = connection.Database.Cursor(connection.connection)  # type: ignore[attr-defined]
        adapt = connection.ops.adapt_datetimefield_value
        cursor.execute(sql, [adapt(value) if isinstance(value, datetime) else value for value in params])
        return cursor.fetchall()


@cache
def columns(*models: type[Model]) -> str:
    """The columns from which `instances` builds these models. Among several, a table goes by its model's name."""
    return ", ".join(
        f'{model._meta.model_name}."{field.column}"' if len(models) > 1 else f'"{field.column}"'
        for model in models
        for field in model._meta.fields
    )


def instances(row: tuple[Any, ...], *models: type[Model]) -> list[Any]:
    cells, built = iter(row), []
    for model in models:
        values = []
        for (column, converters), value in zip(_readers(model), cells, strict=False):
            for convert in converters:
                value = convert(value, column, connection)
            values.append(value)
        built.append(model.from_db(connection.alias, [], values))
    return built


@cache
def _readers(model: type[Model]) -> list[tuple[Any, list[Any]]]:
    """Each column with the functions that the ORM would pass its value through."""
    found = [field.cached_col for field in model._meta.fields]
    return [(col, connection.ops.get_db_converters(col) + col.get_db_converters(connection)) for col in found]
