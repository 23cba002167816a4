"""Time REST's lists on generated projects of growing size, and matching one new record, on SQLite."""

import argparse
import time
from functools import partial
from statistics import median, quantiles
from typing import Any

from benchmarks.output import print_table, timed
from benchmarks.people import people
from benchmarks.scratch import scratch_server

REPEATS, NEW_RECORDS = 3, 200
LISTS = ["", "dashboard/", "items/", "workers/", "jobs/", "runs/", "models/", "decisions/", "ledger/", "exports/"]
OF_ENTITIES = ["entities/", "entities/?order=doubt", "entities/?q=zzzz", "review/entities/", "review/pairs/"]
OF_RANKINGS = ["rankings/", "rankings/?q=zzzz", "review/rankings/"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["clustering", "rank10", "match"])
    parser.add_argument("--answers", type=int, nargs="+", default=[10_000, 1_000_000])
    parser.add_argument("--items", type=int, default=100_000, help="for match")
    options = parser.parse_args()
    with scratch_server():
        time_matching(options.items) if options.what == "match" else time_lists(options.what, options.answers)


def owner_and_client() -> tuple[Any, Any]:
    # Here and below, these need Django to be set up first.
    from django.test import Client

    from labeling.access import issue_token
    from labeling.models import User

    owner = User.objects.create_user("owner")
    return owner, Client(headers={"host": "localhost", "authorization": f"Token {issue_token(owner)[1]}"})


def time_lists(kind: str, sizes: list[int]) -> None:
    from django.db import connection
    from django.test.utils import CaptureQueriesContext

    from benchmarks.large_project import large_project

    owner, client = owner_and_client()
    rows: dict[str, list[str]] = {}
    for answers in sizes:
        project = large_project(owner, kind, answers)
        paths = {path or "the project": path for path in LISTS + (OF_RANKINGS if project.is_ranking else OF_ENTITIES)}
        paths["items/, last page"] = f"items/?cursor={project.item_count - 50}"
        paths["items/?id=, last item"] = f"items/?id={project.item_count - 1}"
        paths["workers/ID/answers/"] = f"workers/{project.workers.latest('pk').pk}/answers/"
        for name, path in paths.items():
            get = partial(client.get, f"/api/v1/projects/{project.pk}/{path}")
            with CaptureQueriesContext(connection) as queries:
                response, first = timed(get)
                statements = len(queries)
            if response.status_code != 200:
                raise SystemExit(f"{path} gave the status {response.status_code}.")
            usual = median(timed(get)[1] for _ in range(REPEATS))
            rows.setdefault(name, [name]).append(f"{usual * 1000:.0f} ({first * 1000:.0f}), {statements}")
    title = f"{kind}: CPU milliseconds (on the first call), SQL statements"
    print_table(title, ["call", *(f"{answers:,} answers" for answers in sizes)], rows.values())


def time_matching(count: int) -> None:
    """Against a real run with no answers, with records that the project has not seen."""
    from crowdlink.jobs import run_next
    from crowdlink.pipeline.status import request_run
    from labeling.imports.uploads import request_import
    from labeling.projects import create_project

    owner, client = owner_and_client()
    table = people(count + NEW_RECORDS, seed=1).sample(fraction=1, shuffle=True, seed=0)
    known, new = table.head(count), table.tail(NEW_RECORDS)
    project = create_project(owner, name="People")
    request_import(project, "items", known.drop("entity").write_csv().encode())
    request_run(project)
    while run_next():
        pass

    def match(records: list[dict[str, str]]) -> list[dict[str, Any]]:
        url = f"/api/v1/projects/{project.pk}/match/"
        while (response := client.post(url, {"records": records}, "application/json")).status_code == 503:
            time.sleep(int(response["Retry-After"]))
        return response.json()["results"]

    records = new.drop("entity").to_dicts()
    cold = timed(partial(match, records[:1]))[1]
    results, seconds = zip(*(timed(partial(match, [record])) for record in records), strict=True)
    truth = dict(zip(known["id"], known["entity"], strict=True))
    said = [truth[result["candidates"][0]["item"]] if result["entity"] else None for (result,) in results]
    present = set(truth.values())
    right = sum(found == (true if true in present else None) for found, true in zip(said, new["entity"], strict=True))
    rows = [
        ("first call, which builds the index", f"{cold * 1000:.0f}"),
        ("one record, median", f"{median(seconds) * 1000:.0f}"),
        ("one record, 95th percentile", f"{quantiles(seconds, n=20)[-1] * 1000:.0f}"),
        ("100 records in one call", f"{timed(partial(match, records[:100]))[1] * 1000:.0f}"),
    ]
    title = f"Against {count:,} records; {right} of {NEW_RECORDS} rightly matched or called new"
    print_table(title, ["call", "CPU milliseconds"], rows)


if __name__ == "__main__":
    main()
