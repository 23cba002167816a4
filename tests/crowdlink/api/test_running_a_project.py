"""The admin's other work, through REST."""

import polars as pl
import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from crowdlink.api.calls import CALLS
from tests.crowdlink.api.caller import Caller, settle
from tests.crowdlink.api.worlds import NAMES, clustered, csv_of, furnished, owner_of, ranked
from tests.crowdlink.pipeline.world import people
from tests.factories import answer, make_open_project, make_worker
from tests.prolific_mock import TOKEN

pytestmark = pytest.mark.django_db


def groups_in(api, path):
    return sorted(sorted(entity["items"]) for entity in api.rows(path + "entities/", limit=3))


def test_settings_change_until_the_hits_depend_on_them():
    api, path = owner_of(make_open_project())
    assert api.get(path + "estimate/", hit_size=3, hits_per_item=1, workers_per_hit=7)["answers"] == 21
    assert api.get(path)["workers_per_hit"] == 2
    changed = api.ok("PATCH", path, workers_per_hit=4, instructions="Take care.")
    assert (changed["workers_per_hit"], changed["instructions"], changed["name"]) == (4, "Take care.", "Test")
    assert api.refused("PATCH", path, design="adaptive")[:2] == (409, "conflict")
    assert [api.ok("POST", path + step)["state"] for step in ("pause/", "resume/")] == ["paused", "open"]
    assert api.ok("POST", path + "close/")["closed"] is True


def test_a_project_is_copied_archived_imported_and_deleted():
    api, path = owner_of(clustered())
    copy = api.get(f"projects/{api.done(path + 'copy/', name='Twin')['project']}/")
    assert (copy["name"], copy["state"], copy["items"]) == ("Twin", "draft", 16)
    other = Caller()
    imported = other.done("projects/import/", file=api.get(path + "archive/"))["project"]
    assert groups_in(other, f"projects/{imported}/") == groups_in(api, path)
    api.ok("DELETE", path, 204)
    assert [project["name"] for project in api.rows("projects/")] == ["Twin"]


def test_a_decision_shows_at_once_binds_the_next_run_and_can_be_undone():
    api, path = owner_of(clustered())
    before = groups_in(api, path)
    assert before == [[f"a{n}", f"b{n}"] for n in range(8)]
    split = api.ok("POST", path + "decisions/", 201, action="split", groups=[["a0"], ["b0"]])
    keys = [api.rows(path + "entities/", q=id_)[0]["entity"] for id_ in ("a1", "a2")]
    merged = api.ok("POST", path + "review/merge/", 201, entities=keys)
    after = sorted([["a0"], ["b0"], ["a1", "a2", "b1", "b2"], *before[3:]])
    assert groups_in(api, path) == after
    settle()
    assert groups_in(api, path) == after
    for decision in (split, merged):
        assert api.ok("POST", f"{path}decisions/{decision['id']}/undo/")["undone_at"]
    settle()
    assert groups_in(api, path) == before
    assert [(row["action"], row["size"]) for row in api.rows(path + "decisions/")] == [("merge", 4), ("split", 2)]
    refused = api.refused("POST", path + "decisions/", action="merge", groups=[["a0", "zz"]])
    assert refused == (404, "not_found", "There is no such item: 'zz'.")


def test_an_entity_shows_its_items_and_their_votes():
    api, path = owner_of(clustered())
    (found,) = api.rows(path + "entities/", q="boris")
    members = api.get(f"{path}entities/{found['entity']}/")["members"]
    shown = [(each["item"]["cells"]["name"], each["votes_for"], each["votes_against"]) for each in members]
    assert shown == [("Boris Lindqvist", 3, 0), ("B. Lindqvist", 3, 0)]
    assert [item["id"] for item in api.rows(path + "items/", id=["b2", "a1"])] == ["a1", "b2"]


def test_a_ranking_is_browsed_reordered_and_its_matchers_judged():
    api, path = owner_of(ranked())
    assert {row["query"]: row["candidates"] for row in api.rows(path + "rankings/", limit=1)} == NAMES
    order = NAMES["Muhammad Ali"][::-1]
    decided = api.ok("POST", path + "decisions/", 201, action="rank", query="Muhammad Ali", groups=[order])
    assert (decided["query"], decided["groups"]) == ("Muhammad Ali", [order])
    assert api.rows(path + "rankings/", q="muhammad")[0]["candidates"] == order
    scores = [{"query": q, "candidate": c, "score": -n} for q, names in NAMES.items() for n, c in enumerate(names)]
    api.ok("POST", f"{path}decisions/{decided['id']}/undo/")
    api.done(path + "scores/", file=csv_of(scores), matcher="mine")
    league = {row["matcher"]: row["spearman"] for row in api.get(path + "matchers/")["matchers"]}
    assert league["mine"] == pytest.approx(1)
    assert [row["what"] for row in api.rows(path + "imports/")] == ["scores"]


def test_models_are_listed_by_version_with_the_reports_metrics():
    api, path = owner_of(clustered(people(25)))
    api.done(path + "runs/")
    assert [run["version"] for run in api.rows(path + "runs/", limit=1)] == [2, 1]
    newer, older = api.rows(path + "models/", method="auto")
    compared = api.get(path + "runs/latest/")["report"]["models"]
    (row,) = (row for row in compared["rows"] if row["method"] == "auto")
    assert (newer["version"], newer["metrics"]["auc"], newer["metrics"]["against"]) == (2, row["auc"], "gold")
    assert len(api.get(path + "model/", version=1)) == older["bytes"]


def test_a_worker_is_paused_reinstated_and_erased():
    project = make_open_project()
    api, path = owner_of(project)
    worker = make_worker(project, "ann@example.org")
    answer(worker)
    make_worker(project, "bob")
    page = f"{path}workers/{worker.pk}/"
    assert api.ok("POST", page + "pause/")["paused"] is True
    assert [row["worker"] for row in api.rows(path + "workers/", paused="true")] == ["ann@example.org"]
    assert [(row["status"], sorted(row["shown"])) for row in api.rows(page + "answers/")] == [
        ("excluded", ["r0", "r1", "r2"])
    ]
    assert api.ok("POST", page + "reinstate/")["counted"] == 1
    figures = api.get(path + "dashboard/")
    assert (figures["crowd"]["workers"], figures["progress"]["answers"]) == (2, 1)
    assert api.ok("POST", page + "erase/")["worker"].startswith("erased-")
    assert b"ann@" not in api.get(path + "exports/answers.csv")


def test_money_moves_only_for_the_confirmed_total_and_only_once():
    project = make_open_project()
    api, path = owner_of(project)
    assert api.ok("PATCH", path + "pay/", rate="0.25", pay_open_link=True)["rate"] == "0.25"
    project.refresh_from_db()
    answer(make_worker(project, "ann"))
    payout = f"{path}payouts/{api.ok('POST', path + 'payouts/', 201, channel='file')['id']}/"
    assert (
        api.refused("POST", payout + "confirm/", total=24)[0] == api.refused("GET", payout + "payments.csv")[0] == 409
    )
    assert [api.ok("POST", payout + "confirm/", total=25)["amounts"] for _ in range(2)] == [{"paid": 25}] * 2
    assert pl.read_csv(api.get(payout + "payments.csv")).rows() == [("ann", 0.25, "USD", "paid")]
    assert [(line["paid"], line["owed"]) for line in api.rows(path + "ledger/")] == [(25, 0)]


def test_an_invitation_lets_its_worker_in_until_it_is_revoked(client):
    project = make_open_project()
    api, path = owner_of(project)
    api.ok("PATCH", path + "recruiting/", recruiter="invited")
    (invitation,) = api.ok("POST", path + "invitations/", 201, workers=["ann"])["results"]

    def join():
        arrival = {"invite": invitation["url"].partition("#invite=")[2]}
        return client.post(project.worker_path + "join/", {"arrival": arrival}, "application/json").status_code

    assert join() == 200
    api.ok("DELETE", f"{path}invitations/{invitation['id']}/", 204)
    assert join() == 403


def test_a_study_is_drafted_published_and_stopped_and_its_token_never_shown(prolific):
    api, path = owner_of(make_open_project())
    api.ok("PATCH", path + "pay/", rate=0.5, covered_hits=2)
    study = api.ok("POST", path + "study/", 201, token=TOKEN, description="Group.", places=3, minutes=2)
    assert (study["state"], study["reward"], study["total"]) == ("draft", 100, 400)
    assert api.refused("POST", path + "study/publish/", total=300)[0] == 409
    assert api.ok("POST", path + "study/publish/", total=400)["state"] == "recruiting"
    assert api.ok("POST", path + "study/stop/")["state"] == "stopped"
    assert prolific.studies[study["external_id"]]["status"] == "AWAITING REVIEW"
    assert set(api.get(path + "study/")) == {"id", "external_id", "state", "places", "reward", "total", "error"}


def test_known_answers_are_made_from_the_truth():
    api, path = owner_of(make_open_project(hits=10, size=4, hit_size=4))
    api.done(path + "quality/checks/", tutorial=1, gold=2)
    assert [api.get(path + "quality/")[f"{kind}_hits"] for kind in ("tutorial", "qualification", "gold")] == [1, 0, 2]


def test_a_long_page_takes_no_more_queries_than_a_short_one():
    project, _ = furnished()
    api, path = owner_of(project)
    api.ok("POST", path + "invitations/", 201, workers=list("bcdef"))
    for number in range(2, 6):
        api.ok("POST", path + "decisions/", 201, action="confirm", groups=[[f"a{number}", f"b{number}"]])

    def queries(route, limit):
        with CaptureQueriesContext(connection) as captured:
            return len(api.get(route, limit=limit)["results"]), len(captured)

    lists = [call.route for call in CALLS if call.function.__name__.startswith("list_") and call.route.count("<") == 1]
    routes = [route.replace("<int:project_id>", str(project.pk)) for route in lists if route[-10:] != "/rankings/"]
    counts = {route: (queries(route, 1), queries(route, 200)) for route in routes}
    assert {route: pair for route, pair in counts.items() if pair[1][1] > pair[0][1] + 1} == {}
    assert sum(long[0] > 2 for _, long in counts.values()) >= 9
