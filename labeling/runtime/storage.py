"""Files in the database, written and read a chunk at a time so that no transaction is long."""

import io
from collections.abc import Iterator
from datetime import timedelta
from typing import IO

import polars as pl
from django.db.models import QuerySet
from django.utils import timezone

from labeling.errors import ConflictError
from labeling.models import Chunk, Project, StoredFile
from labeling.runtime.bulk import giving_way

CHUNK_BYTES = 1 << 20


def store(project: Project | None, holds: str, content: bytes | IO[bytes], name: str = "") -> StoredFile:
    """Write a file that nothing sees until `keep` is called on it."""
    source = io.BytesIO(content) if isinstance(content, bytes) else content
    file = StoredFile.objects.create(project=project, holds=holds, name=name)
    while data := source.read(CHUNK_BYTES):
        with giving_way():
            Chunk.objects.create(file=file, data=data)
        file.size += len(data)
    file.save(update_fields=["size"])
    return file


def store_frame(project: Project | None, holds: str, frame: pl.DataFrame, name: str = "") -> StoredFile:
    buffer = io.BytesIO()
    frame.write_parquet(buffer)
    return store(project, holds, buffer.getvalue(), name)


def rewrite_frame(file: StoredFile, frame: pl.DataFrame) -> None:
    """Give a file other content. Call this in a transaction."""
    new = store_frame(file.project, file.holds, frame)
    file.chunks.all().delete()
    new.chunks.update(file=file)
    file.size = new.size
    file.save(update_fields=["size"])
    new.delete()


def keep(*files: StoredFile) -> None:
    StoredFile.objects.filter(pk__in=[file.pk for file in files]).update(kept=True)


def kept_files(project: Project, holds: str) -> QuerySet[StoredFile]:
    """Oldest first."""
    return project.files.filter(holds=holds, kept=True).order_by("pk")


def stream(file: StoredFile) -> Iterator[bytes]:
    sent = 0
    for pk in list(file.chunks.order_by("pk").values_list("pk", flat=True)):
        for data in Chunk.objects.filter(pk=pk).values_list("data", flat=True):
            sent += len(data)
            yield bytes(data)
    if sent != file.size:
        raise ConflictError(f"The file {file} was replaced while it was being read. Try again.")


def read(file: StoredFile) -> bytes:
    return b"".join(stream(file))


def read_frame(file: StoredFile) -> pl.DataFrame:
    return pl.read_parquet(read(file))


def delete_abandoned() -> None:
    StoredFile.objects.filter(kept=False, created_at__lt=timezone.now() - timedelta(days=1)).delete()
