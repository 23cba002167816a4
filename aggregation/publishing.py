"""Staging a run in short transactions, and making it the project's results in one."""

from collections.abc import Iterator
from contextlib import contextmanager

import polars as pl
from django.db.models import Model, QuerySet
from django.utils import timezone

from aggregation.models import DoubtfulPair, Entity, QueryRanking, Run, RunTable
from aggregation.results import latest_run, published_runs
from labeling.models import StoredFile
from labeling.runtime import storage
from labeling.runtime.bulk import BATCH_ROWS, delete_in_batches, insert_rows, refresh_statistics
from labeling.runtime.jobs.attempts import Attempt

# The run before the latest keeps its tables, for pages and downloads that are under way.
RUNS_WITH_TABLES = 2
RUNS_KEPT = 30


class StagedRun:
    def __init__(self, attempt: Attempt, answers: int, revision: int) -> None:
        self.attempt, self.project = attempt, attempt.project
        self.files: list[StoredFile] = []
        with attempt.holding():
            self.run = self.project.runs.create(answers=answers, revision=revision)
        # One run per project at a time, so an earlier one that is unpublished was cut short.
        _delete(self.project.runs.filter(version=None, pk__lt=self.run.pk))
        older = list(published_runs(self.project).values_list("pk", flat=True))
        _strip(Run.objects.filter(pk__in=older[RUNS_WITH_TABLES - 1 :]))
        _delete(Run.objects.filter(pk__in=older[RUNS_KEPT - 1 :]))

    def add_file(self, content: bytes, name: str) -> StoredFile:
        self.files.append(store_file(self.run, content, name))
        return self.files[-1]

    def add_table(self, name: str, table: pl.DataFrame) -> None:
        self.files.append(storage.store_frame(self.project, _holds(self.run), table, name))
        self.run.tables.create(name=name, file=self.files[-1])

    def add_rows(self, model: type[Model], rows: pl.DataFrame) -> None:
        """Columns that are lists are stored as JSON."""
        as_json = (
            pl.struct(v=name).struct.json_encode().str.slice(len('{"v":')).str.strip_suffix("}").alias(name)
            for name, dtype in rows.schema.items()
            if dtype.is_nested()
        )
        for batch in rows.with_columns(*as_json, run_id=self.run.pk).iter_slices(BATCH_ROWS):
            with self.attempt.holding():
                insert_rows(model, batch.columns, batch.iter_rows())
        refresh_statistics(model, rows.height)

    @contextmanager
    def publishing(self) -> Iterator[Run]:
        with self.attempt.publishing():
            last = latest_run(self.project)
            self.run.version = (last.version or 0) + 1 if last else 1
            self.run.published_at = timezone.now()
            self.run.save()
            storage.keep(*self.files)
            self.attempt.result = {"version": self.run.version}
            yield self.run


def store_file(run: Run, content: bytes, name: str) -> StoredFile:
    """A file that goes when the run does."""
    return storage.store(run.project, _holds(run), content, name)


def _holds(run: Run) -> str:
    return f"run {run.pk}"


def _strip(runs: QuerySet[Run]) -> None:
    """Delete what only the latest runs need."""
    for model in (Entity, DoubtfulPair, QueryRanking):
        delete_in_batches(model._default_manager.filter(run__in=runs))
    # A program that follows the entities asks what has changed since the run that it saw last.
    tables = RunTable.objects.filter(run__in=runs).exclude(name="entities")
    StoredFile.objects.filter(pk__in=tables.values("file")).delete()


def _delete(runs: QuerySet[Run]) -> None:
    _strip(runs)
    for run in runs:
        run.project.files.filter(holds=_holds(run)).delete()
        run.delete()
