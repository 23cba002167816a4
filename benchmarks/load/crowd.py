"""A whole crowd at once, during an import and a training run: `python -m benchmarks.load.crowd`."""

import argparse
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from benchmarks.load.driver import MOST_CYCLES, OVERLAP, Tally, drive
from benchmarks.load.ours import Crowdlink
from benchmarks.output import print_table
from benchmarks.people import people
from tests.harness.deployments import Embedded, Production


@dataclass(frozen=True)
class Outcome:
    tally: Tally
    # For each kind of job, the answers that were acknowledged between its request and its end.
    answers_during: dict[str, int]
    # For each number of counted answers, the HITs that have it.
    overlaps: dict[int, int]
    stored_once: bool


def busy_crowd(deployment: Embedded, workers: int, hits: int, import_rows: int) -> Outcome:
    """The workers finish one project. Meanwhile it trains by itself, and another imports and exports its items."""
    server = Crowdlink(deployment)
    server.load(people(hits).drop("entity"), train_after=hits // 2)
    requester, content = server.requester, people(import_rows).write_csv().encode()
    crowd = [server.join(f"w{number}") for number in range(workers)]
    during = {}

    def import_and_export() -> None:
        other, start = requester.create(), len(server.acknowledged)
        requester.finish(requester.upload(other, "items", content), 1800)
        during["import"], start = len(server.acknowledged) - start, len(server.acknowledged)
        assert requester.table(other, "items").height == import_rows
        during["export"] = len(server.acknowledged) - start

    with ThreadPoolExecutor() as pool:
        files = pool.submit(import_and_export)
        tally = drive(crowd, MOST_CYCLES)
        files.result()
    requester.wait_until_finished(server.project, 1800)
    ((during["training"],),) = deployment.sql("""
        SELECT COUNT(*) FROM crowdlink_labeling_assignment WHERE EXISTS (
            SELECT 1 FROM crowdlink_labeling_job
            WHERE kind = 'run' AND state = 'done' AND answered_at BETWEEN created_at AND finished_at
        )
    """)
    answers = server.answers()
    counted = Counter(hit for _, hit, status in answers if status == "counted")
    stored_once = sorted(pk for pk, _, _ in answers) == sorted(server.acknowledged)
    return Outcome(tally, during, dict(Counter(counted.values())), stored_once)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sqlite", type=int, default=50, help="workers; 0 leaves it out")
    parser.add_argument("--postgresql", type=int, default=500, help="workers; 0 leaves it out")
    parser.add_argument("--hits", type=int, default=1000)
    parser.add_argument("--import-rows", type=int, default=300_000)
    options = parser.parse_args()

    def row(name: str, kind: type[Embedded], workers: int) -> list[object]:
        with tempfile.TemporaryDirectory() as folder, kind(folder) as deployment:
            found = busy_crowd(deployment, workers, options.hits, options.import_rows)
        tally, exact = found.tally, found.overlaps == {OVERLAP: options.hits}
        figures = [tally.cycles, found.answers_during, f"{tally.slowest:.1f}", dict(Counter(tally.errors)) or 0]
        return [name, workers, *figures, exact or found.overlaps, found.stored_once]

    header = ["Database", "Workers", "Answers", "During", "Slowest cycle, s", "Errors", "Exactly R", "Stored once"]
    setups = [("SQLite", Embedded, options.sqlite), ("PostgreSQL", Production, options.postgresql)]
    print_table("Simulated workers, with no pause", header, (row(*setup) for setup in setups if setup[2]))


if __name__ == "__main__":
    main()
