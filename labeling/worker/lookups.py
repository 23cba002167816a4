"""What a worker's call reads, in one statement each.

These are SQL because the ORM takes several times longer to build such a join than the database takes to run it.
"""

import json
from collections.abc import Sequence
from functools import cache
from typing import Any

from django.db import connection
from django.db.models import Model

from labeling.models import Assignment, Hit, Item, Project, Worker
from labeling.secrets import digest

WORKER, PROJECT, TURN, HIT = (model._meta.db_table for model in (Worker, Project, Assignment, Hit))
_CALLER = f"{WORKER} JOIN {PROJECT} ON {PROJECT}.id = {WORKER}.project_id"
_BY_TOKEN = f'WHERE {WORKER}.token_digest = %s AND {PROJECT}."key" = %s'


def worker_and_lease(project_key: str, token: str) -> tuple[Worker, bool] | None:
    """The token's worker, and whether they hold a lease."""
    holds = f"EXISTS (SELECT 1 FROM {TURN} WHERE worker_id = {WORKER}.id AND status = 'leased')"
    sql = f"SELECT {_columns(Worker, Project)}, {holds} FROM {_CALLER} {_BY_TOKEN}"
    for row in _rows(sql, [digest(token), project_key]):
        worker, worker.project = _instances(row, Worker, Project)
        return worker, bool(row[-1])
    return None


def worker_and_assignment(project_key: str, token: str, pk: int) -> tuple[Worker, Assignment] | None:
    """The token's worker and this assignment, if it is theirs."""
    sql = f"""
        SELECT {_columns(Worker, Project, Assignment, Hit)} FROM {_CALLER}
        JOIN {TURN} ON {TURN}.worker_id = {WORKER}.id JOIN {HIT} ON {HIT}.id = {TURN}.hit_id
        {_BY_TOKEN} AND {TURN}.id = %s
    """
    for row in _rows(sql, [digest(token), project_key, pk]):
        worker, worker.project, assignment, assignment.hit = _instances(row, Worker, Project, Assignment, Hit)
        return worker, assignment
    return None


def cells_and_block(project: Project, numbers: Sequence[int]) -> tuple[list[dict[str, str]], str]:
    """Every cell of these items, in the order given, and the block that they share."""
    places = ", ".join(["%s"] * len(numbers))
    sql = f"SELECT number, data, block FROM {Item._meta.db_table} WHERE project_id = %s AND number IN ({places})"
    rows = _rows(sql, [project.pk, *numbers])
    cells = {number: json.loads(data) for number, data, _ in rows}
    return [cells[number] for number in numbers], rows[0][2]


def _rows(sql: str, params: list[Any]) -> list[tuple[Any, ...]]:
    with connection.cursor() as cursor:
        cursor.execute(sql, params)
        return cursor.fetchall()


@cache
def _columns(*models: type[Model]) -> str:
    return ", ".join(f'{model._meta.db_table}."{field.column}"' for model in models for field in model._meta.fields)


@cache
def _readers(model: type[Model]) -> list[tuple[Any, list[Any]]]:
    """Each column with the functions that the ORM would pass its value through."""
    columns = [field.cached_col for field in model._meta.fields]
    return [(col, connection.ops.get_db_converters(col) + col.get_db_converters(connection)) for col in columns]


def _instances(row: tuple[Any, ...], *models: type[Model]) -> list[Any]:
    cells, instances = iter(row), []
    for model in models:
        values = []
        for (column, converters), value in zip(_readers(model), cells, strict=False):
            for convert in converters:
                value = convert(value, column, connection)
            values.append(value)
        instances.append(model.from_db(connection.alias, [], values))
    return instances
