"""Asking for a project's pages to be fetched, and reading what failed."""

import polars as pl

from labeling.errors import ConflictError
from labeling.models import Job, Project
from labeling.projects.frames.stored import stored_frame
from labeling.runtime.jobs.queue import FETCH_JOB, enqueue
from labeling.tables.table import column_key

FAILURES = "fetch-failures"
FAILURE_COLUMNS = ("id", "url", "error")


def column_named(project: Project, key: str) -> str | None:
    return next((column["name"] for column in project.columns if column_key(column["name"]) == key), None)


def can_fetch(project: Project) -> bool:
    return column_named(project, "url") is not None


def request_fetch(project: Project) -> Job:
    """Queue the fetching of every item that has a URL and no text."""
    if not can_fetch(project):
        raise ConflictError("The items have no column 'url' to fetch pages from.")
    under_way = project.jobs.filter(kind=FETCH_JOB, state__in=Job.UNFINISHED).first()
    # It must not wait its turn: a launch that was queued with the import waits for it.
    return under_way or enqueue(FETCH_JOB, project, lane=Job.Lane.NETWORK, serial=False)


def fetch_if_only_urls(project: Project) -> None:
    """A list of URLs gives workers nothing to read. Records that merely have a URL are left alone."""
    content = set(map(column_key, project.columns_with("shown", "model", "image")))
    if content in ({"url"}, {"url", "title"}):
        request_fetch(project)


def fetch_failures(project: Project) -> pl.DataFrame:
    """`id, url, error` for each page that the last fetch could not get."""
    failures = stored_frame(project, FAILURES)
    return pl.DataFrame(schema=dict.fromkeys(FAILURE_COLUMNS, pl.String)) if failures is None else failures
