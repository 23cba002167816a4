"""The clustering paper's ten names through a running server, by the public calls alone.

Upload, HITs, simulated workers over HTTP, automatic training, download, and `crowdlink resolve` on the test pages.
"""

import argparse
import tempfile
import threading
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl

from aggregation.maths.metrics import b_cubed
from benchmarks.output import print_table
from benchmarks.weps_data import PAPER_NAMES, paper_split
from labeling.maths.arrays import Ints
from labeling.maths.items import Items
from learning.maths.simulation.crowds import BudgetCrowd
from tests.harness.clients import Worker, work_together
from tests.harness.deployments import Embedded, Production

SET_UPS = {"embedded": Embedded, "production": Production}


def as_file(items: Items) -> bytes:
    return items.content.with_columns(items.ids, items.blocks).write_csv().encode()


def mean_b_cubed(items: Items, truth: Ints, entities: pl.DataFrame) -> float:
    labels = items.ids.to_frame().join(entities, on="id", maintain_order="left")["entity"].rank("dense").to_numpy()
    return float(np.mean([b_cubed(truth[codes], labels[codes]).f1 for codes in items.by_block()]))


def simulated_workers(worker_url: str, items: Items, truth: Ints, seed: int) -> list[Worker]:
    crowd, turn = BudgetCrowd(items, truth, seed=seed), threading.Lock()
    code_of = {(url, title): code for code, (url, title) in enumerate(items.content.select("url", "title").rows())}

    def worker(number: int) -> Worker:
        def respond(task: dict) -> dict:
            keys = np.array([item["key"] for item in task["items"]])
            codes = np.array([code_of[item["fields"]["url"], item["fields"]["title"]] for item in task["items"]])
            with turn:
                labels = crowd.answer(number, codes)
            return {"groups": [keys[labels == label].tolist() for label in np.unique(labels)]}

        return Worker(worker_url, f"simulated-{number}", respond)

    return [worker(number) for number in range(crowd.n_workers)]


def loops(set_up: str, designs: list[str], seed: int) -> Iterator[list[object]]:
    split = paper_split(list(PAPER_NAMES), seed)
    with tempfile.TemporaryDirectory() as name, SET_UPS[set_up](name) as server:
        folder, requester = Path(name), server.requester()
        (folder / "test.csv").write_bytes(as_file(split.test))
        for design in designs:
            started = time.monotonic()
            project = requester.launched(as_file(split.train), design=design)
            work_together(simulated_workers(project["worker_url"], split.train, split.train_truth, seed), seconds=1200)
            requester.wait_until_finished(project, seconds=600)
            seconds = time.monotonic() - started
            (folder / "model").write_bytes(requester.get(f"projects/{project['id']}/model/").content)
            server.command("resolve", folder / "test.csv", "--model", folder / "model", "--out", folder / design)
            yield [
                set_up,
                design,
                f"{requester.table(project, 'answers').height / len(split.train):.1f}",
                mean_b_cubed(split.train, split.train_truth, requester.table(project, "entities")),
                mean_b_cubed(split.test, split.test_truth, pl.read_csv(folder / design / "entities.csv")),
                round(seconds),
            ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set_ups", nargs="*", default=list(SET_UPS), help="embedded, production or both")
    parser.add_argument("--designs", nargs="*", default=["random", "adaptive"])
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    print_table(
        "The paper's ten names through a running server, with 40 simulated workers, 30% of them bad",
        ["Set-up", "Design", "Cost", "B-cubed, labelled pages", "B-cubed, unseen pages", "Seconds"],
        (row for set_up in options.set_ups for row in loops(set_up, options.designs, options.seed)),
    )


if __name__ == "__main__":
    main()
