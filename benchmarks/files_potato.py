"""The same import and export in Potato. What it needs for ten rows, its start-up, is subtracted."""

import json
import resource
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.people import people


def potato_rows(python: str, count: int, hit_size: int, workers: int) -> Iterator[list[object]]:
    large, small = (np.array(_seconds(python, size, hit_size, workers)) for size in (count, 10))
    for step, format, seconds in zip(("import items", "export answers"), ("jsonl", "csv"), large - small, strict=True):
        yield [f"Potato: {step}", format, f"{count:,}", f"{seconds:.2f}", ""]


def _seconds(python: str, count: int, hit_size: int, workers: int) -> tuple[float, float]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        _write_project(folder, count, hit_size)
        start = _children_seconds()
        _start_and_stop(python, folder)
        imported = _children_seconds()
        _write_answers(folder, count, hit_size, workers)
        export = [python, "-m", "potato.export", "--config", "config.yaml", "--format", "csv", "--output", "export"]
        subprocess.run(export, cwd=folder, check=True, capture_output=True)
        assert (folder / "export/annotations.csv").read_text().count("\n") == count + 1
        return imported - start, _children_seconds() - imported


def _children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _write_project(folder: Path, count: int, hit_size: int) -> None:
    table = people(count, seed=0)
    table.with_columns(text=table[:, 1]).write_ndjson(folder / "items.jsonl")
    choice = {"annotation_type": "select", "description": "Group", "labels": list("12345")}
    config = {
        "annotation_task_name": "People",
        "task_dir": ".",
        "data_files": ["items.jsonl"],
        "item_properties": {"id_key": "id", "text_key": "text"},
        "output_annotation_dir": "answers",
        "annotation_schemes": [{"name": f"item{place}", **choice} for place in range(hit_size)],
    }
    (folder / "config.yaml").write_text(json.dumps(config))


def _start_and_stop(python: str, folder: Path) -> None:
    """Potato imports its items each time that it starts, before it listens."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [Path(python).with_name("potato"), "start", "config.yaml", "--host", "127.0.0.1", "-p", str(port)]
    with (folder / "log").open("w") as log, subprocess.Popen(command, cwd=folder, stdout=log, stderr=log) as server:
        try:
            while not _listens(port):
                if server.poll() is not None:
                    raise RuntimeError((folder / "log").read_text()[-2000:])
                time.sleep(0.1)
        finally:
            server.kill()


def _listens(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def _write_answers(folder: Path, count: int, hit_size: int, workers: int) -> None:
    """In the form in which its server stores them."""
    rng = np.random.default_rng(0)
    ids = people(count, seed=0)["id"].head(count // workers)
    for worker in range(workers):
        labels = {
            item: [[{"schema": f"item{place}", "name": "select-one"}, str(group)] for place, group in enumerate(groups)]
            for item, groups in zip(ids, rng.integers(1, 6, (len(ids), hit_size)).tolist(), strict=True)
        }
        (home := folder / f"answers/w{worker}").mkdir(parents=True)
        state = {"user_id": f"w{worker}", "instance_id_to_label_to_value": labels}
        (home / "user_state.json").write_text(json.dumps(state))
