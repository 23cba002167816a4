"""Taking and freeing a HIT's slots. A check constraint refuses any count above the slots.

Locks are taken in one order everywhere: job, worker, assignment, project, HIT.
"""

from collections.abc import Iterable

from django.db import connection
from django.db.models import F, Q
from django.db.models.functions import Greatest, Least

from labeling.models import Assignment, Hit, Project, Worker
from labeling.runtime.bulk import batches
from labeling.runtime.statements import columns, instances, rows

# The condition and the order repeat the partial index's, so that both databases use it. OFFSET and `worker_id + 0`
# leave PostgreSQL one way to check a HIT, by its own few turns: other plans read all of the worker's answers.
# A worker whose lease ran out may have that HIT again.
_NEXT = f"""
    SELECT id FROM {Hit._meta.db_table} AS hit
    WHERE project_id = %s AND id + 0 > %s AND NOT set_aside AND taken < slots AND audience <> %s AND NOT EXISTS (
        SELECT 1 FROM {Assignment._meta.db_table}
        WHERE hit_id = hit.id AND worker_id + 0 = %s AND status <> 'expired' LIMIT 1 OFFSET 0
    )
    ORDER BY id + 0 LIMIT 1
"""
_TAKE_NEXT = f"UPDATE {Hit._meta.db_table} SET taken = taken + 1 WHERE id = ({_NEXT} {{lock}}) RETURNING {columns(Hit)}"
# A HIT that was withdrawn has no slot to hand out, but an answer that exists already is still worth counting.
TAKES_AN_ANSWER = Q(taken__lt=F("slots")) | Q(slots=0)
ONE_MORE = {"taken": F("taken") + 1, "slots": Greatest("slots", 1)}


def take_next(worker: Worker) -> Hit | None:
    """Take a slot of the next HIT that this worker can do, going round from where they left off."""
    sql = _TAKE_NEXT.format(lock="FOR NO KEY UPDATE SKIP LOCKED" if connection.vendor == "postgresql" else "")
    for after in dict.fromkeys([worker.cursor, 0]):
        for row in rows(sql, _about(worker, after)):
            return instances(row, Hit)[0]
    return None


def has_next(worker: Worker) -> bool:
    """Whether any HIT has a free slot that this worker can use."""
    return any(rows(_NEXT, _about(worker, after)) for after in dict.fromkeys([worker.cursor, 0]))


def take(hit: Hit) -> bool:
    """Take a slot of this HIT, if one is free. A HIT with a known answer has no slots, and always has room."""
    if hit.purpose not in (Hit.Purpose.WORK, Hit.Purpose.AUDIT):
        return True
    return bool(Hit.objects.filter(TAKES_AN_ANSWER, pk=hit.pk).update(**ONE_MORE))


def free(project: Project, hit_ids: list[int]) -> None:
    """Give back one slot of each HIT. A slot that outlived a lowering of R goes for good."""
    Hit.objects.filter(pk__in=hit_ids, purpose=Hit.Purpose.WORK).update(
        taken=F("taken") - 1, slots=Greatest(Least("slots", project.workers_per_hit), F("taken") - 1)
    )
    Hit.objects.filter(pk__in=hit_ids, purpose=Hit.Purpose.AUDIT).update(taken=0, slots=0)


def leave_to_people(hit_ids: Iterable[int]) -> None:
    """For HITs that a language model could not answer, or on which it is not enough."""
    for batch in batches(hit_ids):
        Hit.objects.filter(pk__in=batch, audience=Hit.Audience.MODELS).update(audience=Hit.Audience.PEOPLE)


def _about(worker: Worker, after: int) -> list[object]:
    not_theirs = Hit.Audience.PEOPLE if worker.is_model else Hit.Audience.MODELS
    return [worker.project_id, after, not_theirs.value, worker.pk]
