"""From an upload to the downloads, by the calls that the manual starts with."""

import polars as pl
import pytest
from django.test import Client

from crowdlink import load_model
from tests.crowdlink.api.caller import Caller, settle
from tests.crowdlink.pipeline.world import people

pytestmark = pytest.mark.django_db

PEOPLE = pl.DataFrame(people(6)).write_csv().encode()


def work(worker_url, name, answer):
    def post(call, body=None, **headers):
        return Client().post(worker_url + call, body or {}, "application/json", headers=headers).json()

    token = {"Authorization": "Bearer " + post("join/", {"worker": name})["token"]}
    while (task := post("next/", **token))["status"] == "task":
        assert "error" not in post("submit/", {"assignment": task["assignment"], **answer(task)}, **token)


def by_family_name(task):
    groups = {}
    for item in task["items"]:
        groups.setdefault(item["fields"]["name"].split()[-1], []).append(item["key"])
    return {"groups": list(groups.values())}


def test_a_clustering_project_goes_from_upload_to_entities_and_a_model():
    api = Caller()
    settings = {"kind": "clustering", "design": "random", "hit_size": 12, "hits_per_item": 1, "workers_per_hit": 2}
    project = api.ok("POST", "projects/", 201, name="People", **settings)
    path = f"projects/{project['id']}/"
    assert project["state"] == "draft"
    assert project["worker_url"].startswith("http://testserver/w/")

    queued = api.ok("POST", path + "items/", 202, file=PEOPLE)
    assert {name: queued[name] for name in ("state", "progress", "error")} == {
        "state": "queued",
        "progress": 0,
        "error": "",
    }
    api.done(path + "launch/")
    assert api.get(f"jobs/{queued['id']}/")["result"]["rows"] == 12
    opened = api.get(path)
    assert opened["state"] == "open"
    assert opened["estimate"] == {"hits": 1, "answers": 2, "low": 2, "high": 2, "provisional": False}
    for result in ("exports/entities.csv", "exports/pairs.csv", "exports/workers.csv", "model/"):
        assert api.refused("GET", path + result)[:2] == (409, "conflict")

    for name in ("ann", "bob"):
        work(project["worker_url"], name, by_family_name)
    settle()

    finished = api.get(path)
    assert (finished["state"], finished["progress"]["answers"]) == ("finished", 2)
    entities = pl.read_csv(api.get(path + "exports/entities.csv"))
    assert sorted(sorted(ids) for ids in entities.group_by("entity").agg("id")["id"]) == [
        [f"a{n}", f"b{n}"] for n in range(6)
    ]
    assert pl.read_csv(api.get(path + "exports/answers.csv")).height == 24
    assert pl.read_csv(api.get(path + "exports/pairs.csv"))["same"].sum() == 6
    assert sorted(pl.read_csv(api.get(path + "exports/workers.csv"))["worker"]) == ["ann", "bob"]
    assert api.get(path + "model/") != api.get(path + "model/", method="multilap-mut")
    assert load_model(api.get(path + "model/")) is not None
    assert api.done(path + "runs/")["result"] == {"version": 2}


def test_a_ranking_project_goes_from_upload_to_rankings():
    api = Caller()
    project = api.ok("POST", "projects/", 201, name="Names", kind="rank5", design="random", workers_per_hit=1)
    path = f"projects/{project['id']}/"
    api.done(path + "items/", file=b"query,candidate\nAli,Aly\nAli,Bob\nAli,Cy\n")
    api.done(path + "gold/", file=b"query,candidate,rank\nAli,Aly,1\nAli,Bob,2\nAli,Cy,3\n")
    api.done(path + "launch/")

    def alphabetically(task):
        return {"ranking": [item["key"] for item in sorted(task["items"], key=lambda item: str(item["fields"]))]}

    work(project["worker_url"], "ann", alphabetically)
    settle()

    rankings = pl.read_csv(api.get(path + "exports/rankings.csv"))
    assert rankings.select("candidate", "rank").rows() == [("Aly", 1), ("Bob", 2), ("Cy", 3)]
    assert api.refused("GET", path + "exports/entities.csv")[:2] == (409, "conflict")
