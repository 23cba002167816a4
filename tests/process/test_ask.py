"""`crowdlink link --ask`, with a program in the place of the person."""

import os
import re
import signal
import subprocess
import time

import httpx
import numpy as np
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


def test_after_a_finished_sitting_only_new_rows_are_asked_about(tmp_path):
    tables = catalogues(lines=60)
    truth = {(title, price): entity for table in tables.values() for _, title, _, price, entity in table.rows()}
    shop, depot = (table.drop("entity") for table in tables.values())
    shop.head(-4).write_csv(tmp_path / "shop.csv")
    depot.write_csv(tmp_path / "depot.csv")
    assert sitting(tmp_path, truth, 100)[0] < 100
    with np.load(tmp_path / "out" / "scores.npz") as scores:
        assert len(scores["rows/settled"]) == shop.height - 4 + depot.height
    first = pl.read_csv(tmp_path / "out" / "asked.csv", infer_schema=False)
    # With most of the answers lost, the old rows would be worth asking about again.
    first.filter(hit=first["hit"][0]).write_csv(tmp_path / "out" / "asked.csv")
    shop.write_csv(tmp_path / "shop.csv")

    given = sitting(tmp_path, truth, 100)[0]

    later = pl.read_csv(tmp_path / "out" / "asked.csv", infer_schema=False).filter(pl.col("hit") != first["hit"][0])
    is_new = (pl.col("source") == "shop") & pl.col("item").is_in(shop[-4:, 0].cast(pl.String).implode())
    assert later.filter(is_new)["hit"].n_unique() == given > 0
