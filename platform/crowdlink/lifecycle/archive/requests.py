"""Taking an uploaded archive, and queueing its import."""

import io
from typing import IO

from django.db import transaction

from crowdlink.lifecycle.archive.layout import SETTINGS, read_manifest, refusing_damage
from labeling.models import Job, Project, Recruiter, User
from labeling.projects import life
from labeling.runtime import storage
from labeling.runtime.jobs.queue import enqueue
from labeling.tables import limits
from labeling.tables.reader import open_zip

ARCHIVE_JOB = "import-archive"


def request_archive_import(owner: User, upload: IO[bytes] | bytes) -> Job:
    """The job's `project` is the new project: an empty draft with the archive's settings, until the job is done."""
    content = io.BytesIO(upload) if isinstance(upload, bytes) else upload
    limits.check_upload(content.seek(0, io.SEEK_END))
    with refusing_damage(), open_zip(content) as archive:
        saved = read_manifest(archive)["project"]
        fields = (Project._meta.get_field(name) for name in SETTINGS if name in saved)
        settings = {field.name: field.to_python(saved[field.name]) for field in fields}  # type: ignore[union-attr]
    # Format 1 does not say who may join, and the project may have been closed to strangers.
    settings.setdefault("recruiter", Recruiter.INVITED)
    content.seek(0)
    file = storage.store(None, "upload", content)
    with refusing_damage(), transaction.atomic():
        file.project = life.create_project(owner, **settings)
        file.save(update_fields=["project"])
        return enqueue(ARCHIVE_JOB, file.project, {"upload": file.pk})
