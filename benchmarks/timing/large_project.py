"""A generated project of any size, with a published run. Its rows are written directly, so that it is quick to make."""

import json
import random

import polars as pl
from django.urls import reverse
from django.utils import timezone

from aggregation.models import DoubtfulPair, Entity, QueryRanking, Run
from aggregation.review import decide
from benchmarks.timing.answers import answer_open_hits, insert
from benchmarks.timing.inputs import records
from labeling.hits.kinds import KINDS, RANKINGS, goal_of
from labeling.hits.supply import create_hits
from labeling.models import Item, Project, User
from labeling.projects.life import create_project
from labeling.runtime import storage

HIT_SIZE, HITS_PER_ITEM, OVERLAP = 10, 5, 5
ANSWERS_PER_WORKER = 500


def large_project(owner: User, kind: str, answers: int) -> Project:
    """In the paper's design (n = 10, V = 5, R = 5), with one decision that the run has not seen."""
    project = create_project(owner, name=f"{answers:,} answers", kind=kind, design="random", rate="0.05")
    count = answers * HIT_SIZE // (HITS_PER_ITEM * OVERLAP)
    table = records(count).with_columns(id=pl.int_range(pl.len()).cast(pl.String))
    if goal_of(project) is RANKINGS:
        name = pl.concat_str(pl.nth(1, 2), "id", separator=" ")
        table = table.select("id", query=name.first().over(pl.int_range(pl.len()) // HIT_SIZE), candidate=name)
    rows = (
        (project.pk, n, row["id"], row.get("query", ""), json.dumps(row))
        for n, row in enumerate(table.iter_rows(named=True))
    )
    insert(Item, "project_id number external_id block data", rows)
    columns = [{"name": name, "role": {"id": "id", "entity": "truth"}.get(name, "shown")} for name in table.columns]
    Project.objects.filter(pk=project.pk).update(item_count=count, planned_items=count, columns=columns, state="open")
    project.refresh_from_db()
    _add_answers(project, answers)
    _add_run(project, table)
    decide(
        project, owner, *(("rank", [list(range(HIT_SIZE))]) if goal_of(project) is RANKINGS else ("merge", [[0, 2]]))
    )
    return project


def page_urls(project: Project) -> dict[str, str]:
    def url(name: str, *args: object) -> str:
        return reverse(f"admin:{name}", args=[project.pk, *args])

    tabs = ["project", "dashboard", "results", "review", "history", "downloads", "workers", "data", "team", "preview"]
    listing, single = ("rankings", "ranking") if goal_of(project) is RANKINGS else ("entities", "entity")
    return {
        "projects": reverse("admin:index"),
        **{name: url(name) for name in [*tabs, "recruiting", "quality", "pay", listing]},
        "search, nothing found": url(listing) + "?q=zzzz",
        single: url(single, project.item_count - 1),
        "worker": url("worker", project.workers.latest("pk").pk),
    }


def _add_answers(project: Project, answers: int) -> None:
    """Some HITs are left open."""

    def add_hits(count: int) -> None:
        firsts = (hit * HIT_SIZE % project.item_count for hit in range(count))
        made = ((list(range(first, first + HIT_SIZE)), OVERLAP) for first in firsts)
        create_hits(project, KINDS[project.kind].first_step(project), made)

    add_hits(answers // OVERLAP)
    answer = {"ranks" if goal_of(project) is RANKINGS else "groups": list(range(1, HIT_SIZE + 1))}
    answer_open_hits(project, lambda worker, rows: answer, max(answers // ANSWERS_PER_WORKER, OVERLAP))
    add_hits(answers // OVERLAP // 10)


def _add_run(project: Project, table: pl.DataFrame) -> None:
    run = Run.objects.create(project=project, version=1, answers=0, revision=0, published_at=timezone.now())
    chance = random.Random(0).random
    tables = {"workers": pl.DataFrame([{"worker": w.name, "quality": chance()} for w in project.workers.all()])}
    if goal_of(project) is RANKINGS:
        places = list(range(HIT_SIZE))
        votes = json.dumps([[f"w{n}", places] for n in range(OVERLAP * HITS_PER_ITEM)])
        firsts = zip(range(0, table.height, HIT_SIZE), table["query"].gather_every(HIT_SIZE), strict=True)
        ranked = ((run.pk, query, str([n + p for p in places]), str(places), chance(), votes) for n, query in firsts)
        insert(QueryRanking, "run_id query items scores confidence votes", ranked)
    else:
        tables["entities"] = table.select("id", entity=pl.int_range(pl.len()) // 2)
        texts = table.select(pl.concat_str(pl.all(), separator=" ").str.to_lowercase()).to_series().to_list()
        entities = (
            (run.pk, str(n // 2), str([n, n + 1]), 2, chance(), texts[n], texts[n] + texts[n + 1])
            for n in range(0, table.height, 2)
        )
        insert(Entity, "run_id key items size confidence name search_text", entities)
        insert(DoubtfulPair, "run_id left right probability votes", ((run.pk, n, n + 3, 0.5, "[]") for n in range(100)))
    for name, frame in tables.items():
        run.tables.create(name=name, file=storage.store_frame(project, "run", frame))
