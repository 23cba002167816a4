"""CPU time and memory of importing items and exporting answers, at one size and at ten times that.

Each step runs in a process of its own on a fresh SQLite database, so that its peak memory is its own.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from itertools import chain
from pathlib import Path

import django
import numpy as np

from benchmarks.files_potato import potato_rows
from benchmarks.output import print_table, timed_with_children
from benchmarks.people import people
from labeling.tables.writers import FORMATS, write_table

HIT_SIZE = 10
WORKERS = 5


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=50_000)
    parser.add_argument("--potato", metavar="PYTHON", help="the interpreter of an environment that has Potato")
    parser.add_argument("--step", nargs=3, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.step:
        print(json.dumps(_measure(*options.step)))
        return
    peer = potato_rows(options.potato, options.size, HIT_SIZE, WORKERS) if options.potato else ()
    header = ["Step", "Format", "Count", "CPU s", "Memory added, MB"]
    print_table(
        f"An answer groups {HIT_SIZE} items, so it is {HIT_SIZE} rows.", header, chain(_rows(options.size), peer)
    )


def _rows(size: int) -> Iterator[list[object]]:
    for count, formats in ((size, list(FORMATS)), (10 * size, ["csv"])):
        with tempfile.TemporaryDirectory() as folder:
            table = people(count, seed=0)
            for format in formats:
                write_table(table, Path(folder, f"items.{format}"))
                yield ["import items", format, f"{count:,}", *_step(folder, "import", format, count)]
            _step(folder, "answer", "csv", count)
            for format in formats:
                yield ["export answers", format, f"{count:,}", *_step(folder, "export", format, count)]


def _step(folder: str, step: str, format: str, count: int) -> list[object]:
    settings = {"CROWDLINK_DATA_DIR": folder, "DJANGO_SETTINGS_MODULE": "crowdlink.settings"}
    settings |= {"DATABASE_URL": "", "REDIS_URL": "", "CROWDLINK_LOG_LEVEL": "WARNING"}
    command = [sys.executable, "-m", "benchmarks.files", "--step", step, format, str(count)]
    return json.loads(subprocess.check_output(command, env=os.environ | settings))


def _measure(step: str, format: str, count: str) -> list[object]:
    django.setup()
    work = {"import": _importing, "answer": _answering, "export": _exporting}[step](format, int(count))
    # Linux: forget the peak so far, which is that of starting up.
    Path("/proc/self/clear_refs").write_text("5")
    before = _peak_megabytes()
    seconds = timed_with_children(work)
    return [f"{seconds:.2f}", _peak_megabytes() - before]


def _peak_megabytes() -> int:
    return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) // 1024


# Models can be imported only once Django is set up, hence the imports inside the three functions below.
def _importing(format: str, count: int) -> Callable[[], None]:
    from django.conf import settings
    from django.core.management import call_command

    from crowdlink.jobs import run_job
    from labeling.imports.uploads import request_import
    from labeling.models import Project

    call_command("migrate", verbosity=0)
    project = Project.objects.create(name="People")

    def work() -> None:
        with (settings.DATA_DIR / f"items.{format}").open("rb") as file:
            run_job(request_import(project, "items", file).pk)
        project.refresh_from_db()
        assert project.item_count == count

    return work


def _answering(format: str, count: int) -> Callable[[], None]:
    from labeling.bulk import batches, insert_rows
    from labeling.hits import create_hits
    from labeling.joining import join
    from labeling.models import Assignment, Project

    def work() -> None:
        project, rng, now = Project.objects.latest("pk"), np.random.default_rng(0), "2030-01-01 12:00:00.5"
        workers = [join(project, simulated=True)[0].pk for _ in range(WORKERS)]
        hits = (rng.choice(count, HIT_SIZE, replace=False).tolist() for _ in range(count // WORKERS))
        create_hits(project, "group", ((items, WORKERS) for items in hits))
        same = {"project_id": project.pk, "status": "counted", "credited": True}
        same |= dict.fromkeys(["leased_at", "expires_at", "answered_at"], now)
        rows = (
            (hit, worker, json.dumps(items), json.dumps({"groups": groups}), *same.values())
            for hit, items in list(project.hits.values_list("pk", "items"))
            for worker, groups in zip(workers, rng.integers(1, 6, (WORKERS, HIT_SIZE)).tolist(), strict=True)
        )
        for batch in batches(rows):
            insert_rows(Assignment, ["hit_id", "worker_id", "shown", "answer", *same], batch)

    return work


def _exporting(format: str, count: int) -> Callable[[], None]:
    from crowdlink.exports.downloads import export_table
    from labeling.models import Project

    def work() -> None:
        chunks = export_table(Project.objects.latest("pk"), "answers", format)
        lines = sum(chunk.count(b"\n") for chunk in chunks)
        assert format != "csv" or lines == count * HIT_SIZE + 1

    return work


if __name__ == "__main__":
    main()
