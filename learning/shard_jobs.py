"""Shards as jobs, so that any number of Celery workers share one candidate search, training or scoring."""

import io
import time
from collections import deque
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain, islice

import numpy as np
from django.conf import settings

from labeling.models import Job, Project, StoredFile
from labeling.runtime import storage
from labeling.runtime.jobs.attempts import Attempt, job_handler, run_job
from labeling.runtime.jobs.queue import enqueue
from learning.maths.shards import SHARD_FUNCTIONS, Arrays, Shards, in_process

SHARD_JOB = "shard"
# Bounds what lies in the database at once, and so how many workers one step can use.
MOST_SHARDS_OUT = 64


def store_arrays(project: Project, holds: str, arrays: Arrays, name: str = "") -> StoredFile:
    buffer = io.BytesIO()
    np.savez(buffer, allow_pickle=False, **arrays)
    buffer.seek(0)
    return storage.store(project, holds, buffer, name)


def read_arrays(file: StoredFile) -> Arrays:
    return unpacked(storage.read(file))


def unpacked(content: bytes) -> Arrays:
    with np.load(io.BytesIO(content), allow_pickle=False) as arrays:
        return dict(arrays)


def shards_for(project: Project) -> Shards:
    """With no Redis there is one machine, and nothing to gain from a detour through the database."""
    return JobShards(project) if settings.REDIS_URL else in_process


class JobShards:
    def __init__(self, project: Project) -> None:
        self.project = project

    def __call__(self, name: str, shared: Arrays, parts: Iterable[Arrays]) -> Iterator[Arrays]:
        parts = iter(parts)
        first = list(islice(parts, 2))
        if len(first) < 2:
            yield from in_process(name, shared, first)
            return
        shared_file = store_arrays(self.project, "shard", shared)
        out: deque[Job] = deque()
        try:
            for part in chain(first, parts):
                params = {"name": name, "shared": shared_file.pk, "part": store_arrays(self.project, "shard", part).pk}
                out.append(enqueue(SHARD_JOB, self.project, params, lane=Job.Lane.SLOW, serial=False))
                if len(out) >= MOST_SHARDS_OUT:
                    yield _collect(out)
            while out:
                yield _collect(out)
        finally:
            Job.objects.filter(pk__in=[job.pk for job in out]).delete()
            shared_file.delete()
            _shared_arrays.cache_clear()


def _collect(out: deque[Job]) -> Arrays:
    """The first shard's result. The caller works on shards while it waits, so it needs no free worker."""
    job = out[0]
    while job.state != Job.State.DONE:
        if job.state == Job.State.FAILED:
            raise RuntimeError(f"A shard failed: {job.error}")
        if not any(run_job(other.pk) for other in out):
            time.sleep(0.1)
        job.refresh_from_db()
    result = read_arrays(StoredFile.objects.get(pk=job.result["file"]))
    StoredFile.objects.filter(pk__in=[job.params["part"], job.result["file"]]).delete()
    out.popleft().delete()
    return result


@lru_cache(maxsize=1)
def _shared_arrays(pk: int) -> Arrays:
    return read_arrays(StoredFile.objects.get(pk=pk))


@job_handler(SHARD_JOB)
def run_shard(attempt: Attempt) -> None:
    part = read_arrays(StoredFile.objects.get(pk=attempt.params["part"]))
    result = SHARD_FUNCTIONS[attempt.params["name"]](_shared_arrays(attempt.params["shared"]), part)
    attempt.result["file"] = store_arrays(attempt.project, "shard", result).pk
