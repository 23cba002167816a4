"""The latest model, applied to a whole file."""

from typing import IO

from django.http import HttpResponseBase

from crowdlink import applying
from crowdlink.api.calls import CallRequest, Download, project_call
from crowdlink.api.imports import ReadingSerializer
from crowdlink.api.jobs import QUEUED
from labeling.models import Job, Project


@project_call("POST new-data/", takes=ReadingSerializer, **QUEUED)
def apply_model(request: CallRequest, project: Project, file: IO[bytes], **reading: str) -> Job:
    """Find the entities in a file, or score its pairs of names. The job's result names the `tables`."""
    return applying.request_application(project, file, **reading)


@project_call("GET new-data/<slug:table>.<slug:extension>", gives=Download)
def export_new_data(request: CallRequest, project: Project, table: str, extension: str) -> HttpResponseBase:
    """A table of the last file that the model was applied to: resolved, deduplicated, pairs or scores."""
    return applying.applied_response(project, table, extension)
