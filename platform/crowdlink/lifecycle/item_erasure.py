"""Erasing one item: its id and its content go from everything that the project stores."""

import polars as pl
from django.db import connection, transaction
from django.db.models import F, Q

from aggregation.models import DoubtfulPair, Entity, RunTable
from aggregation.results import latest_run
from crowdlink import applying
from crowdlink.pipeline.status import request_run
from labeling.contents.roster import names_any, own_id
from labeling.hits.kinds import ENTITIES, require_goal
from labeling.items.corrections import CORRECT_JOB
from labeling.items.fetching.requests import FAILURES
from labeling.items.imports.uploads import IMPORTS
from labeling.items.leaving import set_gone
from labeling.models import Item, Job, Project
from labeling.models.items import one_of
from labeling.projects import life
from labeling.projects.searching import reindex
from labeling.runtime import storage

ERASED = "(erased)"
# Shorter text, such as a year or a country, says nothing of one item and would be found in every message.
_TELLING = 5


@transaction.atomic
def erase_item(project: Project, item: Item) -> None:
    """Its earlier versions go too. Models and reports cannot be mended, so they are deleted until the next run."""
    require_goal(project, ENTITIES)
    # A job that is under way has read the item. Queued again, it loses its claim and cannot publish.
    running = project.jobs.filter(state=Job.State.RUNNING).exclude(lane=Job.Lane.NETWORK)
    running.update(state=Job.State.QUEUED, max_attempts=F("max_attempts") + 1, sent_at=None)
    life.lock(project)
    key = item.external_id
    versions = Item.objects.filter(one_of("external_id", [key]), project=project)
    numbers = list(versions.values_list("number", flat=True))
    texts = {cell for data in versions.values_list("data", flat=True) for cell in data.values()} - {""}
    set_gone(project, [number for number in numbers if number < project.item_count])
    versions.update(external_id="", block="", data={}, overrules=None)
    reindex(project, numbers, erased=True)
    project.item_reports.filter(item__in=numbers).delete()
    _from_overrules(project, texts)
    _from_files(project, key)
    _from_runs(project, set(numbers), key)
    _from_jobs(project, key, {text for text in (*texts, own_id(key)) if len(text) >= _TELLING})
    Project.objects.filter(pk=project.pk).update(edition=F("edition") + 1)
    life.outdate_results(project)
    if latest_run(project) and Item.visible(project).exists():
        request_run(project)
    transaction.on_commit(_empty_the_log, robust=True)


def _from_overrules(project: Project, texts: set[str]) -> None:
    """A reviewer may have typed one of its values into another item's golden record."""
    for other in Item.objects.filter(project=project, overrules__isnull=False):
        chosen, foreign = other.overrules or {}, texts - {*other.data.values()}
        if (kept := {name: value for name, value in chosen.items() if value not in foreign}) != chosen:
            Item.objects.filter(pk=other.pk).update(overrules=kept or None)


def _from_files(project: Project, key: str) -> None:
    """Tables that name items lose its rows. All else that was derived from the items is made again."""
    tables = RunTable.objects.filter(run__project=project).values("file")
    are_tables = Q(pk__in=tables) | Q(holds__in=[*IMPORTS, FAILURES], kept=True)
    for file in project.files.filter(are_tables):
        frame = storage.read_frame(file)
        if (named := names_any(frame, pl.Series([key]))).any():
            storage.rewrite_frame(file, _without(frame, named))
    waiting = project.jobs.filter(state__in=Job.UNFINISHED).values_list("params", flat=True)
    uploads = [params[name] for params in waiting for name in ("upload", "names") if name in params]
    project.files.exclude(are_tables).exclude(pk__in=uploads).delete()
    project.jobs.filter(kind=applying.APPLY_JOB, state=Job.State.DONE).delete()


def _without(frame: pl.DataFrame, named: pl.Series) -> pl.DataFrame:
    """Other systems must still learn what became of its entity, so in those tables a row stays with no id."""
    follows_entities = "successor" in frame.columns or "canonical" in frame.columns
    return frame.with_columns(frame["id"].set(named, "")) if follows_entities else frame.filter(~named)


def _from_runs(project: Project, numbers: set[int], key: str) -> None:
    for run in project.runs.all():
        run.report, run.summary = {}, run.summary and run.summary | {"notes": []}
        run.save(update_fields=["report", "summary"])
    DoubtfulPair.objects.filter(Q(left__in=numbers) | Q(right__in=numbers), run__project=project).delete()
    entities = Entity.objects.filter(run__project=project, search_text__contains=pl.Series([key]).str.to_lowercase()[0])
    for entity in entities.filter(
        pk__in=[pk for pk, items in entities.values_list("pk", "items") if numbers & {*items}]
    ):
        places = [place for place, number in enumerate(entity.items) if number not in numbers]
        if not places:
            entity.delete()
            continue
        entity.items, entity.size = [entity.items[place] for place in places], len(places)
        entity.votes = entity.votes and [entity.votes[place] for place in places]
        others = Item.numbered(project, entity.items[:100]).order_by("number")
        lines = [f"{other.external_id} {' '.join(other.data.values())}"[:300] for other in others]
        entity.name, entity.search_text = lines[0][:120], "\n".join(lines).lower()
        entity.save()


def _from_jobs(project: Project, key: str, texts: set[str]) -> None:
    """A message about a bad row quotes it."""
    project.jobs.filter(kind=CORRECT_JOB, params__key=key).update(params={})

    def quotes(said: object) -> bool:
        return any(text[:50] in str(said) for text in texts)

    for job in project.jobs.exclude(state__in=Job.UNFINISHED):
        if quotes(job.error) or quotes(job.result):
            parts = {name: part for name, part in job.result.items() if isinstance(part, str | list | dict)}
            result = job.result | {name: type(part)() for name, part in parts.items() if quotes(part)}
            project.jobs.filter(pk=job.pk).update(error=ERASED if quotes(job.error) else job.error, result=result)


def _empty_the_log() -> None:
    """SQLite overwrites what is deleted, but its write-ahead log holds earlier versions of the pages."""
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
