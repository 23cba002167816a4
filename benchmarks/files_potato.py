"""The same import and export in Potato, less what it needs to start up."""

import json
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.load.potato import Potato
from benchmarks.output import timed_with_children
from benchmarks.people import people


def potato_rows(python: str, count: int, hit_size: int, workers: int) -> Iterator[list[object]]:
    table = people(count, seed=0)
    with tempfile.TemporaryDirectory() as root:
        with Potato(Path(python), Path(root)) as potato:
            small = potato.process.folder
            yield ["Potato: import items", "jsonl", f"{count:,}", f"{potato.load(table):.2f}", ""]
        start_up = _export_seconds(python, small, pl.Series(["0"]), hit_size, 1)
        seconds = _export_seconds(python, potato.process.folder, table["id"][: count // workers], hit_size, workers)
        yield ["Potato: export answers", "csv", f"{count:,}", f"{seconds - start_up:.2f}", ""]


def _export_seconds(python: str, folder: Path, ids: pl.Series, hit_size: int, workers: int) -> float:
    _write_answers(folder, ids, hit_size, workers)
    export = [python, "-m", "potato.export", "--config", "config.yaml", "--format", "csv", "--output", "export"]
    seconds = timed_with_children(lambda: subprocess.run(export, cwd=folder, check=True, capture_output=True))
    assert (folder / "export/annotations.csv").read_text().count("\n") == len(ids) * workers + 1
    return seconds


def _write_answers(folder: Path, ids: pl.Series, hit_size: int, workers: int) -> None:
    """In the form in which its server stores them."""
    rng = np.random.default_rng(0)
    for worker in range(workers):
        labels = {
            item: [[{"schema": f"item{place}", "name": "select-one"}, str(group)] for place, group in enumerate(groups)]
            for item, groups in zip(ids, rng.integers(1, 6, (len(ids), hit_size)).tolist(), strict=True)
        }
        (home := folder / f"answers/w{worker}").mkdir(parents=True)
        state = {"user_id": f"w{worker}", "instance_id_to_label_to_value": labels}
        (home / "user_state.json").write_text(json.dumps(state))
