import json

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from labeling.models import Assignment, Item
from tests.factories import make_open_project

pytestmark = pytest.mark.django_db


def post(project, call, body="", token=""):
    return Client(enforce_csrf_checks=True).post(
        f"{project.worker_path}{call}/",
        body if isinstance(body, str | bytes) else json.dumps(body),
        content_type="application/json",
        headers={"Authorization": f"Bearer {token}"} if token else {},
    )


def joined(project, **body):
    return post(project, "join", body).json()["token"]


def all_alone(task):
    return {"assignment": task["assignment"], "groups": [[item["key"]] for item in task["items"]]}


def error_of(response):
    assert set(response.json()["error"]) == {"code", "message"}
    return response.status_code, response.json()["error"]["code"]


def test_a_program_works_to_the_completion_code_with_no_cookie():
    project = make_open_project(hits=2, workers_per_hit=1)
    response = post(project, "join")
    token = response.json()["token"]
    assert not response.cookies
    for _ in range(2):
        task = post(project, "next", token=token).json()
        assert set(task) == {"status", "assignment", "kind", "step", "expires_at", "items"}
        assert post(project, "submit", all_alone(task), token).status_code == 200
    end = post(project, "next", token=token).json()
    assert (end["status"], len(end["completion_code"])) == ("finished", 10)
    assert post(project, "next", token=token).json() == end
    assert [a.answer for a in project.assignments.all()] == [{"groups": [1, 2, 3]}] * 2


def test_a_worker_gets_only_the_shown_columns_and_digits_stay_text():
    project = make_open_project(hits=1, size=2)
    Item.objects.filter(number=0).update(data={"id": "r0", "name": "0", "entity": "e0"})
    task = post(project, "next", token=joined(project)).json()
    assert sorted(json.dumps(item["fields"]) for item in task["items"]) == ['{"name": "0"}', '{"name": "Name 1"}']


def test_a_ranking_has_its_query_and_takes_ratings_and_an_order():
    project = make_open_project(hits=1, size=2, kind="rank10")
    token = joined(project)
    task = post(project, "next", token=token).json()
    first, second = (item["key"] for item in task["items"])
    assert (task["query"], task["step"]) == ("Query 0", "rate+order")
    body = {"assignment": task["assignment"], "ranking": [second, first], "ratings": {first: 1, second: 5}}
    post(project, "submit", body, token)
    assert Assignment.objects.get().answer == {"ratings": [1, 5], "ranks": [2, 1]}


def test_a_taken_id_is_a_conflict_and_simulated_workers_are_marked():
    project = make_open_project()
    joined(project, worker="ana", simulated=True)
    assert error_of(post(project, "join", {"worker": "ana"})) == (409, "conflict")
    assert list(project.workers.values_list("name", "simulated")) == [("ana", True)]


def test_a_hit_held_by_another_means_wait_and_a_skip_frees_it():
    project = make_open_project(hits=1, workers_per_hit=1)
    first, second = joined(project), joined(project)
    task = post(project, "next", token=first).json()
    assert post(project, "next", token=first).json()["assignment"] == task["assignment"]
    assert post(project, "next", token=second).json() == {"status": "wait", "retry_after": 2}
    post(project, "submit", {"assignment": task["assignment"], "skip": True}, first)
    assert post(project, "next", token=second).json()["status"] == "task"


def test_a_second_submission_succeeds_and_the_first_stands():
    project = make_open_project()
    token = joined(project)
    task = post(project, "next", token=token).json()
    together = {**all_alone(task), "groups": [[item["key"] for item in task["items"]]]}
    assert [post(project, "submit", body, token).status_code for body in (together, all_alone(task))] == [200, 200]
    assert Assignment.objects.get().answer == {"groups": [1, 1, 1]}


def test_renewing_moves_the_end_of_a_lease_until_it_is_answered():
    project = make_open_project()
    token = joined(project)
    task = post(project, "next", token=token).json()
    assert post(project, "renew", all_alone(task), token).json()["expires_at"] > task["expires_at"]
    post(project, "submit", all_alone(task), token)
    assert post(project, "renew", all_alone(task), token).json() == {"expires_at": None}


def test_a_token_opens_only_its_own_project_and_assignments():
    project, other = make_open_project(), make_open_project()
    token = joined(project)
    task = post(project, "next", token=token).json()
    for call in ("next", "submit", "renew"):
        assert error_of(post(project, call, all_alone(task))) == (401, "not_authenticated")
        assert error_of(post(other, call, all_alone(task), token)) == (401, "not_authenticated")
    assert error_of(post(project, "submit", all_alone(task), joined(project))) == (400, "invalid")
    assert Assignment.objects.get().answer is None


def test_a_wrong_link_a_wrong_method_and_a_large_body_share_the_error_shape(client):
    project = make_open_project()
    assert error_of(client.post("/w/nothing/join/", "", content_type="application/json")) == (404, "not_found")
    assert error_of(client.get(f"{project.worker_path}next/")) == (405, "method_not_allowed")
    assert error_of(post(project, "join", {"worker": "x" * 70_000})) == (413, "too_large")


def test_a_malformed_join_is_refused_and_makes_no_worker():
    project = make_open_project()
    bodies = ["{", "[]", "null", b"\xff\xfe\xfd", "[" * 30_000, '{"a":' * 9 + "1" + "}" * 9, '{"a":' + "9" * 9999 + "}"]
    bodies += [{"worker": bad} for bad in (["a"], {}, True, "a\0b", "\ud800", "a\nb", "x" * 201)]
    bodies += [{"simulated": "yes"}, {"arrival": [1]}, {"arrival": {"invite": {}}}, {"attempt": "short"}]
    assert [error_of(post(project, "join", body)) for body in bodies] == [(400, "invalid")] * len(bodies)
    assert not project.workers.exists()


@pytest.mark.parametrize(("kind", "part"), [("clustering", "groups"), ("rank5", "ranking"), ("rank10", "ratings")])
def test_a_malformed_answer_is_refused_and_stores_nothing(kind, part):
    project = make_open_project(kind=kind)
    token = joined(project)
    task = post(project, "next", token=token).json()
    keys = [item["key"] for item in task["items"]]
    good = {**all_alone(task), "ranking": keys, "ratings": dict.fromkeys(keys, 3)}
    junk = [None, 1.5, "\ud800", {}, [], [[]], [{}], [[{}]], [keys[:2]], keys[:2], [keys, keys], {keys[0]: [1]}, 10**30]
    bodies = [{**good, name: value} for name in (part, "assignment") for value in junk] + [{**good, "skip": "no"}]
    assert [error_of(post(project, "submit", body, token)) for body in bodies] == [(400, "invalid")] * len(bodies)
    assert Assignment.objects.get().status == "leased"


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("budget", [None, 100])
def test_a_cycle_takes_at_most_twelve_statements(budget):
    project = make_open_project(budget=budget)
    token = joined(project)
    for _ in range(2):
        with CaptureQueriesContext(connection) as queries:
            post(project, "submit", all_alone(post(project, "next", token=token).json()), token)
        statements = [query["sql"] for query in queries]
        assert statements.count("COMMIT") == 2
        assert len(statements) <= 12
    assert project.assignments.filter(status="counted").count() == 2


def test_a_report_must_name_an_item_of_the_hit():
    project = make_open_project()
    token = joined(project)
    task = post(project, "next", token=token).json()
    good = {"assignment": task["assignment"], "key": task["items"][0]["key"], "reason": "Empty"}
    for bad in ({"key": "other"}, {"key": []}, {"reason": "a\0"}, {"reason": "x" * 501}):
        assert error_of(post(project, "report", good | bad, token)) == (400, "invalid")
    assert post(project, "report", good, token).status_code == 200
    assert project.item_reports.get().item == Assignment.objects.get().shown[0]
