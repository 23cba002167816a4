"""`crowdlink link --ask`, with a program in the place of the person."""

import os
import re
import signal
import subprocess
import time

import httpx
import polars as pl
import pytest

from crowdlink.demo.catalogues import catalogues
from crowdlink.server.children import command

pytestmark = pytest.mark.process


def sitting(folder, truth, answers):
    """Give at most so many answers, and press Ctrl+C. Returns how many were given, and what the command printed."""
    arguments = command("link", "shop.csv", "depot.csv", "--ask", "--out", "out")
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(arguments, cwd=folder, env=os.environ | {"BROWSER": "true"}, **pipes) as process:
        try:
            url, token = re.search(r"(http\S+)#own=(\S+)", process.stderr.readline()).groups()
            given = 0
            with httpx.Client(base_url=url, headers={"Authorization": f"Bearer {token}"}, timeout=60) as client:
                while given < answers and (task := client.post("next/", json={}).json())["status"] != "finished":
                    if task["status"] == "wait":
                        time.sleep(0.2)
                        continue
                    groups = {}
                    for item in task["items"]:
                        groups.setdefault(truth[item["fields"]["title"], item["fields"]["price"]], []).append(
                            item["key"]
                        )
                    client.post("submit/", json={"assignment": task["assignment"], "groups": [*groups.values()]})
                    given += 1
        finally:
            process.send_signal(signal.SIGINT)
        printed = process.communicate(timeout=120)[0]
    assert process.returncode == 0
    with pytest.raises(httpx.ConnectError):
        httpx.get(url)
    return given, printed


def test_the_results_are_written_when_the_person_stops_and_a_second_run_goes_on(tmp_path):
    tables = catalogues(lines=200)
    truth = {(title, price): entity for table in tables.values() for _, title, _, price, entity in table.rows()}
    for name, table in tables.items():
        table.drop("entity").write_csv(tmp_path / f"{name}.csv")

    assert sitting(tmp_path, truth, 2)[0] == 2
    first = pl.read_csv(tmp_path / "out" / "asked.csv")
    given, printed = sitting(tmp_path, truth, 1)

    asked = pl.read_csv(tmp_path / "out" / "asked.csv")
    assert asked.head(first.height).equals(first)
    assert f"Your own answers count: {2 + given}," in printed
    found = pl.read_csv(tmp_path / "out" / "entities.csv").rename({"id": "item"})
    groups = asked.join(found, on=["item", "source"]).group_by("hit", "group").agg(pl.col("entity").n_unique())
    assert groups["entity"].max() == 1
