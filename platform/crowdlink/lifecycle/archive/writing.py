"""Streaming a project into an archive, while its workers go on answering."""

import io
import json
import zipfile
from collections.abc import Iterable, Iterator
from typing import Any

from django.db.models import F, Q, QuerySet
from django.http import StreamingHttpResponse

from aggregation.models import Entity, Run
from aggregation.results import latest_run
from crowdlink.exports.downloads import attachment
from crowdlink.lifecycle.archive.layout import FORMAT, INPUT_FILES, MANIFEST, PARTS, SETTINGS, STATE, VERSION, Part
from labeling.models import Assignment, Project, StoredFile
from labeling.runtime import storage

BATCH_ROWS = 1000
ENCODER = json.JSONEncoder(default=str, ensure_ascii=False)


def archive_response(project: Project) -> StreamingHttpResponse:
    return attachment(project, stream_archive(project), "archive.zip", "application/zip")


def stream_archive(project: Project) -> Iterator[bytes]:
    pipe = _Pipe()
    with zipfile.ZipFile(pipe, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, chunks in _members(project):
            with archive.open(name, "w", force_zip64=True) as member:
                for chunk in chunks:
                    member.write(chunk)
                    yield pipe.drain()
    yield pipe.drain()


def _members(project: Project) -> Iterator[tuple[str, Iterable[bytes]]]:
    """Rows are read before those that they refer to, so that whatever is added meanwhile leaves none dangling."""
    run = latest_run(project)
    of_run = Q(pk__in=run.tables.values("file")) | Q(pk__in=run.trained_models.values("file")) if run else Q(pk=None)
    files = list(project.files.filter(Q(holds__in=INPUT_FILES, kept=True) | of_run))
    for file in files:
        yield f"files/{file.pk}", storage.stream(file)
    for part in reversed(PARTS):
        if part.name == "items":
            project.refresh_from_db()
        yield f"{part.name}.jsonl", _lines(part, _rows_of(part, project, run, files), run)
    fields = {name: getattr(project, name) for name in (*SETTINGS, *STATE)}
    manifest = {"format": FORMAT, "version": VERSION, "project": fields, "run_version": run and run.version}
    yield MANIFEST, [json.dumps(manifest, default=str, indent=1).encode()]


def _rows_of(part: Part, project: Project, run: Run | None, files: list[StoredFile]) -> QuerySet[Any]:
    run_id = run.pk if run else None
    only: dict[str, dict[str, Any]] = {
        "items": {"number__lt": project.item_count},
        "assignments": {"status__in": [*Assignment.ANSWERED, Assignment.Status.SKIPPED]},
        "files": {"pk__in": [file.pk for file in files]},
        "runs": {"pk": run_id},
    }
    rows = part.model._default_manager.all()
    if run and part.model is Entity:
        return run.entities.all()
    if part.model is StoredFile:
        rows = rows.annotate(role=F("holds"))  # Its name in archives.
    return rows.filter(run_id=run_id) if part.of_run else rows.filter(project=project, **only.get(part.name, {}))


def _lines(part: Part, rows: QuerySet[Any], run: Run | None) -> Iterator[bytes]:
    key = "number" if part.name == "items" else "id"
    rows, last = rows.order_by(key).values("id", *part.links, *part.fields.split()), -1
    # An earlier run, which the archive lacks, may hold the rows of this one's entities.
    own = {"run_id": run.pk} if run and part.of_run else {}
    while batch := list(rows.filter(**{f"{key}__gt": last})[:BATCH_ROWS]):
        last = batch[-1][key]
        yield "".join(ENCODER.encode(row | own) + "\n" for row in batch).encode()


class _Pipe(io.RawIOBase):
    """A file that cannot seek, so `zipfile` never goes back to bytes that have been sent."""

    def __init__(self) -> None:
        self._waiting = bytearray()

    def write(self, data: Any) -> int:
        self._waiting += data
        return len(data)

    def drain(self) -> bytes:
        data, self._waiting = bytes(self._waiting), bytearray()
        return data
