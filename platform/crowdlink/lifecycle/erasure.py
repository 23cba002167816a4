"""Erasing what identifies a worker. Their answers stay, under a new id that says nothing."""

from secrets import token_hex
from typing import Any

import polars as pl
from django.db import transaction

from aggregation.models import DoubtfulPair, QueryRanking, RunTable
from aggregation.results import COMPARE_JOB
from crowdlink.pipeline.due import RUN_JOB
from labeling.crowd.joining import replace_token
from labeling.crowd.recruiting.entry import forget
from labeling.hits import leases
from labeling.models import Job, Project, Worker
from labeling.projects import life
from labeling.runtime import storage
from labeling.runtime.jobs.attempts import requeue

ERASED = "erased-"


@transaction.atomic
def erase_worker(worker: Worker) -> None:
    """Their id goes from the worker's row, from imported answers and from every run. They can work no more."""
    worker.refresh_from_db(from_queryset=Worker.objects.select_for_update(no_key=True))
    project, old, new = worker.project, worker.name, ERASED + token_hex(5)
    leases.give_back(worker)
    forget(worker)
    replace_token(worker)
    Worker.objects.filter(pk=worker.pk).update(name=new)
    worker.refresh_from_db()
    # A run that is under way has read the old id. Queued again, it loses its claim and cannot publish.
    requeue(project.jobs.filter(kind__in=[RUN_JOB, COMPARE_JOB], state=Job.State.RUNNING))
    _rename_in_files(project, old, new)
    _rename_in_rows(project, old, new)
    life.outdate_results(project)


def _rename_in_files(project: Project, old: str, new: str) -> None:
    tables = RunTable.objects.filter(run__project=project, name="workers").select_related("file")
    for file in [*storage.kept_files(project, "answers"), *(table.file for table in tables)]:
        frame = storage.read_frame(file)
        if old in frame["worker"]:
            storage.rewrite_frame(file, frame.with_columns(pl.col("worker").replace(old, new)))


def _rename_in_rows(project: Project, old: str, new: str) -> None:
    for run in project.runs.all():
        run.report = _renamed(run.report, old, new)
        run.save(update_fields=["report"])
    for model in (DoubtfulPair, QueryRanking):
        for pk, votes in list(model.objects.filter(run__project=project).values_list("pk", "votes")):
            if votes and any(name == old for name, _ in votes):
                renamed = [[new if name == old else name, said] for name, said in votes]
                model.objects.filter(pk=pk).update(votes=renamed)


def _renamed(report: Any, old: str, new: str) -> Any:
    """A report names workers only under the key "worker"."""
    if isinstance(report, list):
        return [_renamed(part, old, new) for part in report]
    if isinstance(report, dict):
        return {
            key: new if (key, part) == ("worker", old) else _renamed(part, old, new) for key, part in report.items()
        }
    return report
