"""Applying a project's model to a file that nobody has labeled. The file never becomes part of the project."""

from django.http import StreamingHttpResponse

from crowdlink.exports.downloads import attachment
from labeling.errors import ConflictError, quoted
from labeling.items.imports.uploads import Upload, stage_upload
from labeling.models import Job, Project
from labeling.runtime import storage
from labeling.runtime.jobs.queue import enqueue
from labeling.tables.writers import FORMATS, stream_table
from learning.trained import trained_model

APPLY_JOB = "apply-model"
ROLE = "applied"
"""Of the stored tables. Those of one file stay until the next file's take their place."""
TABLES = {
    "resolved": "Your file, with each row's entity added.",
    "deduplicated": "Your file, with one row for each entity.",
    "pairs": "The pairs that the model considered, and how likely each is to match.",
    "scores": "Your file, with a score from 0 to 1 for each pair of names.",
}


def request_application(project: Project, upload: Upload, **reading: str) -> Job:
    """Queue the job. Its result has the `file`'s name, the model's `version`, a `summary`, `notes` and `tables`."""
    trained_model(project)
    return enqueue(APPLY_JOB, project, {"upload": stage_upload(project, upload).pk, **reading}, lane=Job.Lane.SLOW)


def latest_application(project: Project) -> Job | None:
    return project.jobs.filter(kind=APPLY_JOB, state=Job.State.DONE).order_by("pk").last()


def applied_response(project: Project, name: str, format: str) -> StreamingHttpResponse:
    file = storage.kept_files(project, ROLE).filter(name=name).last()
    if file is None:
        raise ConflictError(f"There is no table {quoted(name)} of new data. Apply the model to a file first.")
    chunks = stream_table(storage.read_frame(file), format)
    return attachment(project, chunks, f"new-{name}.{format}", FORMATS[format].content_type)
