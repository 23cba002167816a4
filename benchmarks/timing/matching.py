"""Matching new records through REST, against a real run with no answers."""

import time
from typing import Any

from benchmarks.timing.clients import Requester, checked, rest_path
from benchmarks.timing.costs import Meter
from benchmarks.timing.inputs import TABLES
from labeling.projects.life import create_project

NEW_RECORDS = 200
LEAST_RIGHT = 0.9


def measure(meter: Meter, subject: str, size: int) -> None:
    requester, table = Requester(), TABLES[subject](size + NEW_RECORDS)
    known, new = table.head(size), table.tail(NEW_RECORDS)
    project = create_project(requester.user, name=subject)
    requester.upload(rest_path(project, "items/"), known.drop("entity").write_csv().encode())
    with meter.step("run, with no answers"):
        requester.start(project, "runs/")

    def match(records: list[dict[str, str]]) -> list[dict[str, Any]]:
        url, body = rest_path(project, "match/"), {"records": records}
        while (response := requester.client.post(url, body, "application/json")).status_code == 503:
            time.sleep(int(response["Retry-After"]))
        return checked(response).json()["results"]

    records, results = new.drop("entity").to_dicts(), list[dict[str, Any]]()
    with meter.step("first call, which builds the index"):
        match(records[:1])
    costs = meter.repeated("one record", lambda: results.extend(match([records[len(results)]])), NEW_RECORDS)
    meter.costs["one record, 95th percentile"] = sorted(costs)[NEW_RECORDS * 95 // 100]
    meter.repeated("100 records", lambda: match(records[:100]))

    truth = dict(zip(known["id"], known["entity"], strict=True))
    said = [truth[result["candidates"][0]["item"]] if result["entity"] else None for result in results]
    present = set(truth.values())
    right = sum(found == (true if true in present else None) for found, true in zip(said, new["entity"], strict=True))
    if right < LEAST_RIGHT * NEW_RECORDS:
        raise RuntimeError(f"Only {right} of {NEW_RECORDS} records were rightly matched or called new.")
