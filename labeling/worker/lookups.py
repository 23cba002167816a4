"""What a worker's call reads, in one statement each."""

import json
from collections.abc import Sequence

from labeling.models import Assignment, Hit, Item, Project, Worker
from labeling.runtime.statements import columns, instances, rows
from labeling.secrets import digest

WORKER, PROJECT, TURN, HIT = (model._meta.db_table for model in (Worker, Project, Assignment, Hit))
_CALLER = f"{WORKER} AS worker JOIN {PROJECT} AS project ON project.id = worker.project_id"
_BY_TOKEN = 'WHERE worker.token_digest = %s AND project."key" = %s'
_WITH_LEASE = f"""
    SELECT {columns(Worker, Project)}, EXISTS (SELECT 1 FROM {TURN} WHERE worker_id = worker.id AND status = 'leased')
    FROM {_CALLER} {_BY_TOKEN}
"""
_WITH_ASSIGNMENT = f"""
    SELECT {columns(Worker, Project, Assignment, Hit)} FROM {_CALLER}
    JOIN {TURN} AS assignment ON assignment.worker_id = worker.id JOIN {HIT} AS hit ON hit.id = assignment.hit_id
    {_BY_TOKEN} AND assignment.id = %s
"""


def worker_and_lease(project_key: str, token: str) -> tuple[Worker, bool] | None:
    """The token's worker, and whether they hold a lease."""
    for row in rows(_WITH_LEASE, [digest(token), project_key]):
        worker, worker.project = instances(row, Worker, Project)
        return worker, bool(row[-1])
    return None


def worker_and_assignment(project_key: str, token: str, pk: int) -> tuple[Worker, Assignment] | None:
    """The token's worker and this assignment, if it is theirs."""
    for row in rows(_WITH_ASSIGNMENT, [digest(token), project_key, pk]):
        worker, worker.project, assignment, assignment.hit = instances(row, Worker, Project, Assignment, Hit)
        return worker, assignment
    return None


def cells_and_block(project: Project, numbers: Sequence[int]) -> tuple[list[dict[str, str]], str]:
    """Every cell of these items, in the order given, and the block that they share."""
    # Not `number IN (…)`: for a project that its statistics have not seen, PostgreSQL would read every item.
    item = f"FROM {Item._meta.db_table} WHERE project_id = %s AND number ="
    wanted = f"(VALUES {', '.join(['(%s)'] * len(numbers))}) AS wanted"
    sql = f"SELECT column1, (SELECT data {item} column1), (SELECT block {item} %s) FROM {wanted}"
    found = rows(sql, [project.pk, project.pk, numbers[0], *numbers])
    cells = {number: json.loads(data) for number, data, _ in found}
    return [cells[number] for number in numbers], found[0][2]
