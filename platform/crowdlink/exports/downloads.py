"""A table or a model as a streamed response, the same for the admin and for REST."""

from collections.abc import Iterator
from itertools import chain

import polars as pl
from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from crowdlink.exports.tables import TABLES, tables_of
from labeling.errors import ConflictError, InputError, quoted
from labeling.models import Project
from labeling.runtime import storage
from labeling.tables.writers import FORMATS, stream_table
from learning.trained import trained_model


def export_table(project: Project, name: str, format: str = "csv") -> Iterator[bytes]:
    """Whatever can be refused is refused here, before the first byte is sent."""
    if name not in TABLES:
        raise InputError(f"There is no table {quoted(name)}. Choose from {', '.join(tables_of(project))}.")
    if not TABLES[name].applies_to(project):
        raise ConflictError(f"This project has no table of {name}. It has {', '.join(tables_of(project))}.")
    chunks = stream_table(TABLES[name].read(project), format)
    return chain([next(chunks, b"")], chunks)


def table_response(project: Project, name: str, format: str = "csv") -> StreamingHttpResponse:
    chunks = export_table(project, name, format)
    return attachment(project, chunks, f"{name}.{format}", FORMATS[format].content_type)


def frame_response(project: Project, frame: pl.DataFrame, name: str, format: str = "csv") -> StreamingHttpResponse:
    return attachment(project, stream_table(frame, format), f"{name}.{format}", FORMATS[format].content_type)


def model_response(project: Project, method: str, version: int | None) -> StreamingHttpResponse:
    model = trained_model(project, method, version)
    name = f"{method}-v{model.run.version}.model"
    return attachment(project, storage.stream(model.file), name, "application/octet-stream")


def attachment(project: Project, chunks: Iterator[bytes], name: str, content_type: str) -> StreamingHttpResponse:
    response = StreamingHttpResponse(chunks, content_type=content_type)
    filename = f"{slugify(project.name)[:60] or 'project'}-{name}"
    response["Content-Disposition"] = content_disposition_header(True, filename) or ""
    return response
