"""Importing into a project and exporting from it, as the admin and REST do."""

import polars as pl

from crowdlink.exports.downloads import export_table
from labeling.items.imports.uploads import request_import
from labeling.tables.reader import read_table
from tests.factories import run_jobs


def upload(project, content, what="items", **options):
    """Import text or bytes, and return the ended job."""
    job = request_import(project, what, content.encode() if isinstance(content, str) else content, **options)
    run_jobs()
    job.refresh_from_db()
    project.refresh_from_db()
    return job


def imported(project, content, what="items", **options):
    job = upload(project, content, what, **options)
    assert (job.state, job.error) == ("done", "")
    return job


def download(project, name, format="csv"):
    return b"".join(export_table(project, name, format))


def exported(project, name, format="csv") -> pl.DataFrame:
    return read_table(download(project, name, format)).cells
