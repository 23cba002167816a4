"""Potato under the driver. A task has ten drop-downs, one for each item of a HIT."""

import json
import re
from pathlib import Path

import httpx
import polars as pl

from benchmarks.load.driver import HIT_SIZE, OVERLAP, Cycle, Server, client, server_seconds
from tests.harness.services import Process, free_port, listening


class Potato(Server):
    def __init__(self, python: Path, folder: Path) -> None:
        self.program, self.root = python.with_name("potato"), folder
        self.process: Process | None = None
        self.start_up = 0.0

    def __enter__(self) -> "Potato":
        # Its very first start does more than later ones.
        self.start_up = min([self.load(pl.DataFrame({"id": ["0"], "name": ["Ada"]})) for _ in range(2)])
        return self

    def __exit__(self, *error: object) -> None:
        if self.process:
            self.process.kill()

    def processes(self) -> tuple[list[int], list[int]]:
        return [self.process.popen.pid], []

    def load(self, table: pl.DataFrame) -> float:
        """It imports each time that it starts, so what it needs to start with one task is subtracted."""
        self.__exit__()
        self.port = free_port()
        command = [self.program, "start", "config.yaml", "--host", "127.0.0.1", "-p", self.port]
        self.process = Process(command, self.root / str(self.port))
        table.with_columns(text=pl.concat_str(pl.all(), separator=" ")).write_ndjson(
            self.process.folder / "items.jsonl"
        )
        choice = {"annotation_type": "select", "description": "Group", "labels": [str(n) for n in range(HIT_SIZE)]}
        config = {
            "annotation_task_name": "People",
            "task_dir": ".",
            "data_files": ["items.jsonl"],
            "item_properties": {"id_key": "id", "text_key": "text"},
            "output_annotation_dir": "answers",
            "annotation_schemes": [{"name": f"item{place}", **choice} for place in range(HIT_SIZE)],
            "login": {"type": "url_direct", "url_argument": "PROLIFIC_PID"},
            "num_annotators_per_item": OVERLAP,
            "max_annotations_per_user": 200,
            "assignment_strategy": "fixed_order",
        }
        (self.process.folder / "config.yaml").write_text(json.dumps(config))
        self.process.start().wait_until(lambda: listening(self.port))
        return server_seconds(self) - self.start_up

    def join(self, name: str) -> Cycle:
        http = client(self.port, follow_redirects=True)
        task = _task_on(http.get("/", params={"PROLIFIC_PID": name}))
        answer = {f"item{place}:::select-one": str(place) for place in range(HIT_SIZE)}

        def cycle() -> bool:
            nonlocal task
            http.post("/updateinstance", json={"instance_id": task, "annotations": answer}).raise_for_status()
            task = _task_on(http.post("/annotate", json={"action": "next_instance", "instance_id": task}))
            return True

        return cycle

    def stored(self) -> int:
        states = self.process.folder.glob("answers/*/user_state.json")
        return sum(len(json.loads(state.read_text())["instance_id_to_label_to_value"]) for state in states)


def _task_on(page: httpx.Response) -> str:
    if found := re.search(r'id="instance_id"[^>]* value="([^"]+)"', page.raise_for_status().text):
        return found[1]
    raise httpx.HTTPError("The page holds no task.")
