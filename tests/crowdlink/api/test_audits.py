"""Audits, as a program and a checker use them."""

import io

import polars as pl
import pytest
from django.test import Client

from aggregation.results import latest_run
from crowdlink.lifecycle.archive.requests import request_archive_import
from crowdlink.lifecycle.archive.writing import stream_archive
from crowdlink.pipeline.status import request_run
from labeling.crowd import joining
from labeling.hits import leases, supply
from labeling.models import Assignment
from labeling.worker.claims import claim
from tests.crowdlink.admin.world import client_of, url
from tests.crowdlink.api.caller import settle
from tests.crowdlink.api.worlds import owner_of
from tests.crowdlink.pipeline.world import launched
from tests.factories import make_project

pytestmark = pytest.mark.django_db

STREETS = ["Quarry", "Wharf", "Meadow", "Bishop", "Juniper", "Foxglove"]
FAMILY = ["Okafor", "Lindqvist", "Marchetti", "Nakamura", "Petrov", "Zhuang"]
# Each row comes twice. The content cannot know that the two Okafors are different people.
ROWS = [
    {"id": f"{side}{number}", "name": FAMILY[number], "street": f"{11 * number + 17} {STREETS[number]} Road"}
    for number in range(6)
    for side in "ab"
]


class Checker:
    def __init__(self, link, name="kim"):
        self.link, self.client = link, Client()
        self.client = Client(headers={"Authorization": f"Bearer {self.call('join', worker=name)['token']}"})

    def call(self, name, **body):
        response = self.client.post(f"{self.link}{name}/", body, "application/json")
        assert response.status_code == 200, response.content
        return response.json()

    def answer(self, task):
        groups = {}
        for item in task["items"]:
            name = item["fields"]["name"]
            groups.setdefault(item["key"] if name == "Okafor" else name, []).append(item["key"])
        self.call("submit", assignment=task["assignment"], groups=list(groups.values()))

    def work(self):
        while (task := self.call("next"))["status"] == "task":
            self.answer(task)
        return task["status"]


@pytest.fixture
def project():
    project = launched(ROWS, budget=1, rate=1, pay_open_link=True)
    request_run(project)
    settle()
    assert latest_run(project).summary["entities"] == 6
    return project


def started(project, hits=4):
    caller, path = owner_of(project)
    audit = caller.ok("POST", f"{path}audits/", 201, hits=hits)
    return caller, f"{path}audits/{audit['id']}/", audit["worker_url"]


def test_an_audit_measures_one_run_and_its_answers_reach_only_later_ones(project):
    caller, path, link = started(project)
    checker = Checker(link)
    assert (caller.get(path)["state"], checker.call("next")["status"]) == ("drawing", "wait")
    settle()
    assert caller.get(path)["f1"] is None

    assert checker.work() == "finished"

    audit = caller.get(path)
    assert (audit["state"], audit["run"], audit["answers"]) == ("done", 1, 4)
    assert audit["precision"] == pytest.approx({"low": 5 / 6, "middle": 5 / 6, "high": 5 / 6}, abs=0.001)
    assert audit["recall"]["middle"] == 1
    assert audit["f1"]["low"] <= 10 / 11 + 0.001 >= audit["f1"]["high"] - 0.001
    settle()
    assert (latest_run(project).version, latest_run(project).summary["entities"]) == (2, 7)
    assert caller.get(path) == audit
    answers = pl.read_csv(caller.get(f"projects/{project.pk}/exports/answers.csv"))
    assert answers["worker"].unique().to_list() == ["kim (audit 1)"]
    project.refresh_from_db()
    assert (project.spent, project.workers.get().earned) == (0, 0)

    page = client_of(caller.user).get(url("audit", project, 1)).text
    assert all(text in page for text in ("0.833", "False merges: 1", "Okafor · 17 Quarry Road", "kim (audit 1)"))


def test_each_hit_goes_to_one_checker_and_never_to_the_crowd(project):
    link = started(project, hits=2)[2]
    settle()
    first, second, third = (Checker(link, name) for name in "abc")
    held = first.call("next")
    second.answer(second.call("next"))
    assert third.call("next")["status"] == "wait"

    leases.release(project, Assignment.objects.get(pk=held["assignment"]))
    assert claim(joining.join(project, "crowd")[0]).hit.purpose == "work"
    third.answer(third.call("next"))
    first.answer(held)

    assert sorted(project.audits.get().turns.values_list("status", flat=True)) == ["counted", "counted", "late"]


def test_skips_and_an_early_end_widen_the_intervals(project):
    caller, path, link = started(project)
    settle()
    checker = Checker(link)
    checker.call("submit", assignment=checker.call("next")["assignment"], skip=True)
    checker.answer(checker.call("next"))

    audit = caller.ok("POST", f"{path}close/")

    assert (audit["state"], audit["answers"], checker.call("next")["status"]) == ("done", 1, "finished")
    assert audit["precision"]["high"] - audit["precision"]["low"] > 0.1
    assert caller.refused("POST", f"{path}close/")[0] == 409


def test_what_cannot_be_audited_is_refused(project):
    caller, path = owner_of(project)
    assert caller.refused("POST", f"{path}audits/", hits=0)[0] == 400
    assert "version 9" in caller.refused("POST", f"{path}audits/", run=9)[2]
    caller, path = owner_of(make_project())
    assert caller.refused("POST", f"{path}audits/")[0] == 409


def test_an_archive_carries_audits_under_new_links(project):
    caller, _, link = started(project)
    settle()
    checker = Checker(link)
    checker.answer(checker.call("next"))
    checker.call("next")

    job = request_archive_import(caller.user, io.BytesIO(b"".join(stream_archive(project))))
    settle()

    copy = job.project.audits.get()
    assert not supply.open_hits(job.project).filter(purpose="audit").exists()
    assert copy.worker_path not in link
    assert Checker(copy.worker_path, "lee").work() == "finished"
    assert caller.get(f"projects/{job.project.pk}/audits/1/")["answers"] == 4
