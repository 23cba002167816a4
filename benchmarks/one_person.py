"""One careful simulated person, who answers as fast as HITs come, through a running server with default settings."""

import argparse
import json
import tempfile
import time
from collections.abc import Iterator

import numpy as np
import psutil

from aggregation.maths.metrics import pairwise
from benchmarks.output import print_table
from benchmarks.record_sets import table
from tests.harness.clients import Worker
from tests.harness.deployments import Embedded
from tests.harness.services import wait_for

STOPS = (0, 10, 30, 100)


def runner_seconds(server: Embedded, lane: str) -> float:
    """The CPU seconds that this lane's process has used."""
    children = psutil.Process(server.processes["web"].popen.pid).children()
    return sum(sum(child.cpu_times()[:2]) for child in children if lane in child.cmdline())


def answer_next(server: Embedded, worker: Worker, truth: np.ndarray) -> float | None:
    """The seconds that the HIT was waited for, or None if the work is over."""
    began = time.monotonic()
    while (task := worker.call("next/"))["status"] == "wait":
        time.sleep(task["retry_after"])
    if task["status"] == "finished":
        return None
    waited = time.monotonic() - began
    ((shown,),) = server.sql(f"SELECT shown FROM crowdlink_labeling_assignment WHERE id = {task['assignment']}")
    keys, entities = np.array([item["key"] for item in task["items"]]), truth[json.loads(shown)]
    worker.call("submit/", assignment=task["assignment"], groups=[keys[entities == e].tolist() for e in set(entities)])
    return waited


def rows(names: list[str]) -> Iterator[list[object]]:
    with tempfile.TemporaryDirectory() as folder, Embedded(folder) as server:
        requester = server.requester()
        for name in names:
            frame = table(name)
            truth = frame["entity"].rank("dense").to_numpy()
            project = requester.launched(frame.drop("entity", "origin_file", strict=False).write_csv().encode())
            path, worker = f"projects/{project['id']}/", Worker(project["worker_url"], "careful", None)
            planning, scores, waits = runner_seconds(server, "quick"), [], []
            for stop in STOPS:
                while len(waits) < stop and (waited := answer_next(server, worker, truth)) is not None:
                    waits.append(waited)
                wait_for(lambda: not server.sql("SELECT 1 FROM crowdlink_labeling_job WHERE finished_at IS NULL"))
                before = runner_seconds(server, "slow")
                requester.finish(requester.post(path + "runs/"))
                published = runner_seconds(server, "slow")
                found = frame.select("id").join(requester.table(project, "entities"), on="id", maintain_order="left")
                scores.append(pairwise(truth, found["entity"].rank("dense").to_numpy()).f1)
            wait_for(lambda path=path: not requester.get(path + "runs/latest/").json()["comparing"])
            ((rounds,),) = server.sql(f"SELECT COUNT(*) FROM crowdlink_learning_round WHERE project_id={project['id']}")
            each = (runner_seconds(server, "quick") - planning) / max(rounds - 1, 1)
            seconds = [each, published - before, runner_seconds(server, "slow") - published]
            yield [name, frame.height, *scores, len(waits), rounds, float(np.mean(waits)), max(waits), *seconds]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", default=["musicbrainz_5k", "historical_5k", "imdb_tmdb"])
    header = ["Table", "Rows", *(f"F1 at {stop}" for stop in STOPS), "Answers", "Rounds", "Mean wait", "Longest"]
    header += ["CPU s a round", "CPU s to entities", "CPU s to the report"]
    print_table("One careful simulated person through a server", header, rows(parser.parse_args().tables))


if __name__ == "__main__":
    main()
