"""A generated project of any size, with a published run. Its rows are written directly, so that it is quick to make."""

import json
import random
from collections.abc import Iterable
from datetime import timedelta
from typing import Any

import polars as pl
from django.db import connection
from django.db.models import Model
from django.urls import reverse
from django.utils import timezone

from aggregation.models import DoubtfulPair, Entity, QueryRanking, Run
from aggregation.review import decide
from benchmarks.people import people
from labeling import storage
from labeling.bulk import batches, insert_rows
from labeling.hits import create_hits
from labeling.kinds import KINDS
from labeling.models import Assignment, Item, Project, User, Worker
from labeling.projects import create_project

HIT_SIZE, HITS_PER_ITEM, OVERLAP = 10, 5, 5
ANSWERS_PER_WORKER = 500


def large_project(owner: User, kind: str, answers: int) -> Project:
    """In the paper's design (n = 10, V = 5, R = 5), with one decision that the run has not seen."""
    project = create_project(owner, name=f"{answers:,} answers", kind=kind, design="random", rate="0.05")
    count = answers * HIT_SIZE // (HITS_PER_ITEM * OVERLAP)
    table = people(count, seed=0).with_columns(id=pl.int_range(pl.len()).cast(pl.String))
    if project.is_ranking:
        name = pl.concat_str(pl.nth(1, 2), "id", separator=" ")
        table = table.select("id", query=name.first().over(pl.int_range(pl.len()) // HIT_SIZE), candidate=name)
    rows = (
        (project.pk, n, row["id"], row.get("query", ""), json.dumps(row))
        for n, row in enumerate(table.iter_rows(named=True))
    )
    _insert(Item, "project_id number external_id block data", rows)
    columns = [{"name": name, "role": {"id": "id", "entity": "truth"}.get(name, "shown")} for name in table.columns]
    Project.objects.filter(pk=project.pk).update(item_count=count, planned_items=count, columns=columns, state="open")
    project.refresh_from_db()
    _add_answers(project, answers)
    _add_run(project, table)
    decide(project, owner, *(("rank", [list(range(HIT_SIZE))]) if project.is_ranking else ("merge", [[0, 2]])))
    return project


def page_urls(project: Project) -> dict[str, str]:
    def url(name: str, *args: object) -> str:
        return reverse(f"admin:{name}", args=[project.pk, *args])

    tabs = ["project", "dashboard", "results", "review", "history", "downloads", "workers", "data", "team", "preview"]
    listing, single = ("rankings", "ranking") if project.is_ranking else ("entities", "entity")
    return {
        "projects": reverse("admin:index"),
        **{name: url(name) for name in [*tabs, "recruiting", "quality", "pay", listing]},
        "search, nothing found": url(listing) + "?q=zzzz",
        single: url(single, project.item_count - 1),
        "worker": url("worker", project.workers.latest("pk").pk),
    }


def _add_answers(project: Project, answers: int) -> None:
    def items_of(hit: int) -> list[int]:
        return [(hit * HIT_SIZE + place) % project.item_count for place in range(HIT_SIZE)]

    create_hits(
        project, KINDS[project.kind].first_step(project), ((items_of(n), OVERLAP) for n in range(answers // OVERLAP))
    )
    project.hits.update(taken=OVERLAP)
    crowd = max(answers // ANSWERS_PER_WORKER, OVERLAP)
    each = dict.fromkeys(["answers", "counted"], answers // crowd)
    workers = Worker.objects.bulk_create(
        Worker(project=project, name=f"w{n}", token_digest=f"{project.key} {n}", simulated=True, **each)
        for n in range(crowd)
    )
    hits, now = list(project.hits.order_by("pk").values_list("pk", flat=True)), timezone.now()
    answer = json.dumps({"ranks" if project.is_ranking else "groups": list(range(1, HIT_SIZE + 1))})
    rows = (
        (
            project.pk,
            hits[n // OVERLAP],
            workers[n % crowd].pk,
            "counted",
            json.dumps(items_of(n // OVERLAP)),
            answer,
            True,
        )
        + (connection.ops.adapt_datetimefield_value(now - timedelta(seconds=answers - n)),) * 3
        for n in range(answers)
    )
    _insert(
        Assignment, "project_id hit_id worker_id status shown answer credited leased_at expires_at answered_at", rows
    )


def _add_run(project: Project, table: pl.DataFrame) -> None:
    run = Run.objects.create(project=project, version=1, answers=0, revision=0, published_at=timezone.now())
    chance = random.Random(0).random
    tables = {"workers": pl.DataFrame([{"worker": w.name, "quality": chance()} for w in project.workers.all()])}
    if project.is_ranking:
        places = list(range(HIT_SIZE))
        votes = json.dumps([[f"w{n}", places] for n in range(OVERLAP * HITS_PER_ITEM)])
        firsts = zip(range(0, table.height, HIT_SIZE), table["query"].gather_every(HIT_SIZE), strict=True)
        ranked = ((run.pk, query, str([n + p for p in places]), str(places), chance(), votes) for n, query in firsts)
        _insert(QueryRanking, "run_id query items scores confidence votes", ranked)
    else:
        tables["entities"] = table.select("id", entity=pl.int_range(pl.len()) // 2)
        texts = table.select(pl.concat_str(pl.all(), separator=" ").str.to_lowercase()).to_series().to_list()
        entities = (
            (run.pk, str(n // 2), str([n, n + 1]), 2, chance(), texts[n], texts[n] + texts[n + 1])
            for n in range(0, table.height, 2)
        )
        _insert(Entity, "run_id key items size confidence name search_text", entities)
        _insert(
            DoubtfulPair, "run_id left right probability votes", ((run.pk, n, n + 3, 0.5, "[]") for n in range(100))
        )
    for name, frame in tables.items():
        run.tables.create(name=name, file=storage.store_frame(project, "run", frame))


def _insert(model: type[Model], columns: str, rows: Iterable[tuple[Any, ...]]) -> None:
    for batch in batches(rows, 50_000):
        insert_rows(model, columns.split(), batch)
