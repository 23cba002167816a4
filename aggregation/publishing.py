"""Staging a run in short transactions, and making it the project's results in one."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

import polars as pl
from django.db.models import Model, QuerySet
from django.utils import timezone

from aggregation.models import DoubtfulPair, Entity, QueryRanking, Run, RunTable
from aggregation.results import latest_run, published_runs
from labeling.models import StoredFile
from labeling.runtime import storage
from labeling.runtime.bulk import BATCH_ROWS, batches, delete_in_batches, insert_rows, refresh_statistics, upsert_rows
from labeling.runtime.jobs.attempts import Attempt

# The run before the latest keeps its tables, for pages and downloads that are under way.
RUNS_WITH_TABLES = 2
RUNS_KEPT = 30
DIGESTS, DIGESTED_FROM = "digests", 2000
MOST_REVISED = 100_000
"""So many entities are changed in the transaction that publishes a run, in about two seconds."""
SAME_CONFIDENCE = 0.002
"""Every new row moves all confidences by a hair, which is not worth writing."""


class StagedRun:
    def __init__(self, attempt: Attempt, answers: int, revision: int) -> None:
        self.attempt, self.project = attempt, attempt.project
        self.files: list[StoredFile] = []
        self._revision: Callable[[], None] = lambda: None
        with attempt.holding():
            self.run = self.project.runs.create(answers=answers, revision=revision)
        # One run per project at a time, so an earlier one that is unpublished was cut short.
        _delete(self.project.runs.filter(version=None, pk__lt=self.run.pk))
        older = list(published_runs(self.project).values_list("pk", flat=True))
        holder = last.holder_id if (last := latest_run(self.project)) else None
        _strip(Run.objects.filter(pk__in=older[RUNS_WITH_TABLES - 1 :]), holder)
        _delete(Run.objects.filter(pk__in=older[RUNS_KEPT - 1 :]).exclude(pk=holder or 0))

    def add_file(self, content: bytes, name: str) -> StoredFile:
        self.files.append(store_file(self.run, content, name))
        return self.files[-1]

    def add_table(self, name: str, table: pl.DataFrame) -> None:
        self.files.append(storage.store_frame(self.project, _holds(self.run), table, name))
        self.run.tables.create(name=name, file=self.files[-1])

    def add_rows(self, model: type[Model], rows: pl.DataFrame) -> None:
        for batch in _for_database(rows, self.run.pk).iter_slices(BATCH_ROWS):
            with self.attempt.holding():
                insert_rows(model, batch.columns, batch.iter_rows())
        refresh_statistics(model, rows.height)

    def add_entities(self, digests: pl.DataFrame, rows_of: Callable[[pl.Series], pl.DataFrame]) -> None:
        """`digests` has each `entity`, its `confidence`, and a `digest` of all else that its row says.

        Where few differ from the last run's, only their rows are made, and they replace those as this is published.
        """
        last = latest_run(self.project)
        file = last and storage.kept_files(self.project, _holds(last)).filter(name=DIGESTS).first()
        stored = storage.read_frame(file) if file else digests.clear()
        both = digests.join(stored, on="entity", how="left", suffix="_stored", maintain_order="left")
        is_near = (pl.col("confidence") - pl.col("confidence_stored")).abs() < SAME_CONFIDENCE
        stands = both.select((is_near & (pl.col("digest") == pl.col("digest_stored"))).fill_null(False)).to_series()
        changed, gone = digests["entity"].filter(~stands), stored.join(digests, on="entity", how="anti")["entity"]
        if last and file and len(changed) + len(gone) <= min(MOST_REVISED, digests.height / 2):
            self.run.holder_id = last.holder_id or last.pk
            self._revision = partial(_revise, self.run, rows_of(changed), gone)
            digests = digests.with_columns(confidence=both["confidence_stored"].zip_with(stands, both["confidence"]))
        else:
            self.add_rows(Entity, rows_of(digests["entity"]))
        if digests.height >= DIGESTED_FROM:
            self.files.append(storage.store_frame(self.project, _holds(self.run), digests, DIGESTS))

    @contextmanager
    def publishing(self) -> Iterator[Run]:
        with self.attempt.publishing():
            last = latest_run(self.project)
            self.run.version = (last.version or 0) + 1 if last else 1
            self.run.published_at = timezone.now()
            self.run.save()
            self._revision()
            storage.keep(*self.files)
            self.attempt.result = {"version": self.run.version}
            yield self.run


def store_file(run: Run, content: bytes, name: str) -> StoredFile:
    """A file that goes when the run does."""
    return storage.store(run.project, _holds(run), content, name)


def _holds(run: Run) -> str:
    return f"run {run.pk}"


def _for_database(rows: pl.DataFrame, run_id: int) -> pl.DataFrame:
    """Columns that are lists are stored as JSON."""
    as_json = (
        pl.struct(v=name).struct.json_encode().str.slice(len('{"v":')).str.strip_suffix("}").alias(name)
        for name, dtype in rows.schema.items()
        if dtype.is_nested()
    )
    return rows.with_columns(*as_json, run_id=run_id)


def _revise(run: Run, rows: pl.DataFrame, gone: pl.Series) -> None:
    """A changed row keeps its place, lest an archive that is being written meet it twice."""
    for keys in batches(gone.cast(pl.String)):
        run.entities.filter(key__in=keys).delete()
    rows = _for_database(rows, run.holder_id or run.pk)
    upsert_rows(Entity, rows.columns, rows.iter_rows(), unique=("run_id", "key"))


def _strip(runs: QuerySet[Run], holder: int | None = None) -> None:
    """Delete what only the latest runs need, which includes the entities of this `holder`."""
    delete_in_batches(Entity.objects.filter(run__in=runs.exclude(pk=holder or 0)))
    for model in (DoubtfulPair, QueryRanking):
        delete_in_batches(model._default_manager.filter(run__in=runs))
    StoredFile.objects.filter(project__in=runs.values("project"), holds__in=[*map(_holds, runs)], name=DIGESTS).delete()
    # A program that follows the entities asks what has changed since the run that it saw last.
    tables = RunTable.objects.filter(run__in=runs).exclude(name="entities")
    StoredFile.objects.filter(pk__in=tables.values("file")).delete()


def _delete(runs: QuerySet[Run]) -> None:
    _strip(runs)
    for run in runs:
        run.project.files.filter(holds=_holds(run)).delete()
        run.delete()
