"""From upload to the first HIT of a large table, and then a later round, through a running embedded server."""

import argparse
import tempfile
import threading
import time
from collections.abc import Iterator

import polars as pl
import psutil

from benchmarks.data import read
from benchmarks.load.driver import cpu_seconds
from benchmarks.output import print_table
from benchmarks.people import people
from tests.harness.clients import Worker, grouped_by, work_together
from tests.harness.deployments import Embedded
from tests.harness.services import wait_for

LONGEST_SECONDS = 3600


def watch_memory(pid: int, peak: list[int], stop: threading.Event) -> None:
    server = psutil.Process(pid)
    while not stop.wait(0.2):
        peak.append(max(peak.pop(), sum(each.memory_info().rss for each in (server, *server.children(recursive=True)))))


def measure(name: str, table: pl.DataFrame) -> list[object]:
    content = table.write_csv().encode()
    with tempfile.TemporaryDirectory() as folder, Embedded(folder) as server:
        requester, pid = server.requester(), server.processes["web"].popen.pid
        project = requester.create(train_after=10**9)
        peak, stop = [0], threading.Event()
        watcher = threading.Thread(target=watch_memory, args=(pid, peak, stop))
        watcher.start()

        def clocks() -> tuple[float, float]:
            return time.monotonic(), cpu_seconds([pid])

        try:
            start = clocks()
            requester.upload(project, "items", content)
            launch = requester.post(f"projects/{project['id']}/launch/")
            while requester.job(launch)["state"] in ("queued", "running"):
                time.sleep(0.5)
            by_first_cell = grouped_by(lambda fields: next(iter(fields.values()), ""))
            workers = [Worker(project["worker_url"], f"simulated-{number}", by_first_cell) for number in range(4)]
            assert workers[0].call("next/")["status"] == "task"
            first_hit = clocks()

            work_together(workers, most=25)
            # Launching again plans a round now, just as the sweep would once the HITs run low.
            asked = clocks()
            requester.post(f"projects/{project['id']}/launch/")
            wait_for(lambda: len(server.sql("SELECT id FROM crowdlink_learning_round")) > 1, LONGEST_SECONDS)
            later_round = clocks()
        finally:
            stop.set()
            watcher.join()
    spans = [
        f"{end - begin:.0f}"
        for span in ((start, first_hit), (asked, later_round))
        for begin, end in zip(*span, strict=True)
    ]
    return [name, f"{table.height:,}", *spans, f"{peak[0] / 1e9:.1f}"]


def rows(sizes: list[int]) -> Iterator[list[object]]:
    yield measure("Walmart-Amazon", read("records/walmart_amazon.csv"))
    for size in sizes:
        yield measure("People", people(size))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="*", default=[100_000, 1_000_000], help="generated people")
    header = ["Table", "Rows", "To the first HIT, s", "CPU s", "A later round, s", "CPU s", "Peak GB, all processes"]
    print_table("The adaptive design on SQLite", header, rows(parser.parse_args().rows))


if __name__ == "__main__":
    main()
