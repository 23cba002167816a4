"""Importing this many records, and exporting this many answers, in each format."""

from django.conf import settings

from benchmarks.timing.answers import answer_open_hits
from benchmarks.timing.clients import Requester, rest_path
from benchmarks.timing.costs import Meter
from benchmarks.timing.inputs import records
from labeling.hits.supply import create_hits
from labeling.projects.life import create_project
from labeling.tables.writers import FORMATS, write_table

HIT_SIZE, WORKERS_A_HIT = 10, 5


def measure(meter: Meter, subject: str, size: int) -> None:
    requester, table = Requester(), records(size)
    requester.get("/api/v1/projects/")
    for format in FORMATS:
        project, path = create_project(requester.user, name=format), settings.DATA_DIR / f"items.{format}"
        write_table(table, path)
        with meter.step(f"import {format}"):
            requester.upload(rest_path(project, "items/"), path.read_bytes())
    hits = ([(hit * WORKERS_A_HIT + place) % size for place in range(HIT_SIZE)] for hit in range(size // WORKERS_A_HIT))
    create_hits(project, "group", ((items, WORKERS_A_HIT) for items in hits))
    answer_open_hits(project, lambda worker, rows: {"groups": [1 + (row + worker) % 4 for row in rows]})
    for format in FORMATS:
        with meter.step(f"export {format}"):
            chunks = requester.get(rest_path(project, f"exports/answers.{format}")).streaming_content
            lines = sum(chunk.count(b"\n") for chunk in chunks)
        if format == "csv" and lines != size * HIT_SIZE + 1:
            raise RuntimeError(f"The export has {lines:,} lines.")
