"""Importing items and exporting answers beside Potato, less what each needs to start up."""

import argparse
import json
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.load.potato import Potato
from benchmarks.output import print_table, timed_with_children
from benchmarks.timing.inputs import records
from benchmarks.timing.parts import PARTS, report

TIMES, HIT_SIZE, WORKERS = 100, 10, 5


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--potato", metavar="PYTHON", required=True, help="the interpreter that has Potato")
    python, count = parser.parse_args().potato, TIMES * PARTS["formats"].smallest
    report("formats", [TIMES])
    print_table(
        f"Potato, {count:,} items or answers", ["step", "CPU s"], _potato_rows(python, count, HIT_SIZE, WORKERS)
    )


def _potato_rows(python: str, count: int, hit_size: int, workers: int) -> Iterator[list[object]]:
    table = records(count)
    with tempfile.TemporaryDirectory() as root:
        with Potato(Path(python), Path(root)) as potato:
            small = potato.process.folder
            yield ["import jsonl", potato.load(table)]
        start_up = _export_seconds(python, small, pl.Series(["0"]), hit_size, 1)
        seconds = _export_seconds(python, potato.process.folder, table["id"][: count // workers], hit_size, workers)
        yield ["export csv", seconds - start_up]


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


if __name__ == "__main__":
    main()
