"""The answers that screening looks at. There is a limit to them, so its cost does not grow with the project."""

import polars as pl
from django.db.models import F, QuerySet

from aggregation.maths.screening import MOST_ANSWERS
from labeling.hits.kinds import ENTITIES, RANKINGS, Goal, goal_of
from labeling.models import Assignment, Hit, Project, Worker

Purpose, Status = Hit.Purpose, Assignment.Status
LATEST_ANSWERS, MOST_GOLD_ANSWERS = 1000, 2000
WORKERS_AT_ONCE, ANSWERS_EACH = 100, 20

TEXT, NUMBER = pl.String(), pl.Float64()
TURN = {"worker": TEXT, "hit": TEXT, "step": TEXT, "seconds": NUMBER, "shown": pl.Int32()}
SCHEMAS = {
    ENTITIES: TURN | {"item": TEXT, "group": TEXT},
    RANKINGS: TURN | {"query": TEXT, "candidate": TEXT, "rank": NUMBER, "rating": NUMBER},
}
GOLD_SCHEMAS: dict[Goal, dict[str, pl.DataType]] = {
    ENTITIES: {"hit": TEXT, "item": TEXT, "group": TEXT},
    RANKINGS: {"query": TEXT, "candidate": TEXT, "rank": NUMBER},
}


def workers_due(project: Project) -> QuerySet[Worker]:
    """Those who have answered enough since screening last looked, the furthest behind first."""
    return project.workers.filter(paused=False, requester=False, answers__gte=F("screen_at")).order_by(
        F("screen_at") - F("answers")
    )


def sample_answers(project: Project, due: list[Worker]) -> pl.DataFrame:
    """The latest answers of the crowd and of these workers, others' answers to the same HITs, and gold.

    Workers, HITs and items are named by their numbers, and a query by its first candidate's.
    """
    valid = {"status__in": [Status.COUNTED, Status.LATE]}
    latest = [project.assignments.filter(**valid).order_by("-pk")[:LATEST_ANSWERS]]
    latest += [worker.assignments.filter(**valid).order_by("-pk")[:ANSWERS_EACH] for worker in due]
    turns = {pk: (hit, worker) for part in latest for pk, hit, worker in part.values_list("pk", "hit", "worker")}
    hits, workers = ({turn[side] for turn in turns.values()} for side in (0, 1))
    answers = Assignment.objects.filter(**valid).values_list("pk", flat=True)
    beside = answers.filter(hit__in=hits, hit__purpose=Purpose.WORK)[: max(0, MOST_ANSWERS - len(turns))]
    gold_hits = list(_gold_hits(project).values_list("pk", flat=True))
    gold = answers.filter(hit__in=gold_hits, worker__in=workers)[:MOST_GOLD_ANSWERS]
    chosen = Assignment.objects.filter(pk__in={*turns, *beside, *gold}).exclude(hit__purpose__in=Hit.WARM_UPS)
    return _frame(project, chosen)


def gold_answers(project: Project) -> pl.DataFrame | None:
    """`hit, item, group` or `query, candidate, rank`, named as in the sample."""
    goal = goal_of(project)
    rows = [
        (min(hit.items) if goal.query_column else hit.pk, item, place)
        for hit in _gold_hits(project)
        for place, items in enumerate(hit.truth or [], 1)
        for item in items
    ]
    schema = GOLD_SCHEMAS[goal]
    return pl.DataFrame(rows, list(schema), orient="row").cast(pl.Schema(schema)) if rows else None


def _gold_hits(project: Project) -> QuerySet[Hit]:
    return project.hits.filter(purpose=Purpose.GOLD, truth__isnull=False)


def _frame(project: Project, answers: QuerySet[Assignment]) -> pl.DataFrame:
    fields = ["worker", "worker__simulated", "seat", "hit", "hit__step", "leased_at", "answered_at", "shown", "answer"]
    rows: list[tuple[object, ...]] = []
    goal = goal_of(project)
    for worker, simulated, seat, hit, step, start, end, shown, answer in answers.order_by("pk").values_list(*fields):
        turn = (worker, hit, step, None if simulated or seat else (end - start).total_seconds())
        query = [[min(shown)] * len(shown)] if goal.query_column else []
        cells = (*query, shown, *(answer.get(part, [None] * len(shown)) for part in goal.answer_parts))
        rows += [(*turn, place, *values) for place, values in enumerate(zip(*cells, strict=True), 1)]
    schema = pl.Schema(SCHEMAS[goal])
    return pl.DataFrame(rows, list(schema), orient="row", infer_schema_length=None).cast(schema)
