"""The reconciliation service, called as OpenRefine calls it."""

import json
import re
from urllib.parse import quote, urlencode

import polars as pl
import pytest
from django.test import Client
from django.urls import reverse
from django.utils.html import escape

from crowdlink.integrations import reconciliation
from crowdlink.lifecycle.deletion import delete_project
from labeling.models import ReconciliationKey
from tests.crowdlink.api.caller import settle
from tests.crowdlink.api.worlds import clustered, owner_of, ranked
from tests.crowdlink.pipeline.world import people
from tests.factories import make_open_project, make_project
from tests.uploads import imported

pytestmark = pytest.mark.django_db


class Service:
    def __init__(self, project):
        self.api, self.path = owner_of(project)
        self.key = self.api.ok("POST", self.path + "reconciliation-keys/", 201)
        self.url, self.client = self.key["url"], Client(enforce_csrf_checks=True)
        self.manifest = self.client.get(self.url).json()

    def post(self, **fields):
        form = urlencode({name: json.dumps(value) for name, value in fields.items()})
        return self.client.post(self.url, form, "application/x-www-form-urlencoded")

    def ask(self, **query):
        return self.post(queries={"q0": query}).json()["q0"]["result"]

    def follow(self, place, **query):
        return self.client.get(place["service_url"] + place["service_path"], query).json()

    def entity_of(self, id_):
        return self.api.rows(self.path + "entities/", q=id_)[0]["entity"]


def test_the_manifest_has_what_the_specification_requires_and_its_spaces_hold_no_key():
    service = Service(make_open_project(name="Staff"))
    manifest = service.manifest
    assert (manifest["name"], "0.2" in manifest["versions"]) == ("Staff", True)
    assert "cl_" not in manifest["identifierSpace"] + manifest["schemaSpace"]
    assert service.client.get(service.url.rstrip("/")).json() == manifest


def test_a_new_key_starts_the_first_run_and_questions_are_put_off_until_it_ends():
    project = make_project()
    imported(project, pl.DataFrame(people(6)).write_csv())
    service = Service(project)

    early = service.post(queries={"q0": {"query": "Boris Lindqvist"}})
    settle()

    assert (early.status_code, early["Retry-After"], project.runs.count()) == (503, "5", 1)
    assert service.ask(query="Boris Lindqvist")[0]["id"] == service.entity_of("a1")


@pytest.mark.parametrize("name", ["Marks & Spencer", "C++ Users", "Unit #2", "100% Zoë?"])
def test_an_id_survives_the_link_that_openrefine_makes_of_it(name):
    project = make_project(kind="rank5")
    imported(project, f"query,candidate\nq,{name}\nq,Unit #1\n")
    service = Service(project)
    id_ = service.ask(query=name)[0]["id"]

    # As JavaScript's encodeURI does it.
    link = quote(service.manifest["preview"]["url"].replace("{{id}}", id_), safe=";,/?:@&=+$!*'()#")

    assert escape(name) in service.client.get(link).text


def test_a_name_an_id_and_properties_each_find_the_entity():
    service = Service(clustered())
    boris = service.entity_of("a1")
    (best,) = service.ask(query="Boris Lindqvist", properties=[{"pid": "town", "v": "Porto"}], limit=1, type="entity")
    assert (best["id"], best["match"], best["type"]) == (boris, True, service.manifest["defaultTypes"])
    assert best["name"].endswith("Lindqvist")
    assert len({feature["id"] for feature in best["features"]}) == len(best["features"]) > 0
    by_name = service.ask(query="Boris Lindqvist")
    assert by_name[0]["id"] == boris
    assert [found["score"] for found in by_name] == sorted((found["score"] for found in by_name), reverse=True)
    by_id = service.ask(query=boris)[0]
    assert (by_id["id"], by_id["score"], by_id["match"]) == (boris, 100, False)
    values = [{"pid": "Name", "v": ["Boris", {"id": "Q1", "name": "Lindqvist"}]}]
    assert service.ask(properties=values) == by_name
    assert not any(found["match"] for found in service.ask(query="Xu Wei"))
    assert service.ask(query="") == []
    batch = {"a": {"query": "Boris Lindqvist"}}
    assert service.client.get(service.url, {"queries": json.dumps(batch)}).json() == {"a": {"result": by_name}}


def test_namesakes_are_offered_but_neither_is_a_sure_match():
    twins = [{"id": f"{side}9", "name": "Boris Lindqvist", "town": "Oslo", "entity": "p9"} for side in "ab"]
    service = Service(clustered(people(8) + twins))
    found = service.ask(query="Boris Lindqvist")
    assert {each["id"] for each in found[:2]} == {service.entity_of("a1"), service.entity_of("a9")}
    assert not any(each["match"] for each in found)


def test_without_its_block_a_query_still_offers_candidates():
    service = Service(clustered([row | {"block": "north"} for row in people(8)]))
    assert [(found["id"], found["match"]) for found in service.ask(query="Boris")] == [(service.entity_of("a1"), False)]


def test_suggestions_previews_and_extension_show_the_records_as_text_and_never_the_truth():
    rows = [row | {"town": "<script>x</script>"} if row["id"][1:] == "1" else row for row in people(8)]
    service = Service(clustered(rows))
    boris, manifest = service.entity_of("a1"), service.manifest
    assert [found["id"] for found in service.follow(manifest["suggest"]["entity"], prefix="Bor")["result"]] == [boris]
    assert service.follow(manifest["suggest"]["entity"], prefix=boris)["result"][0]["id"] == boris
    assert service.follow(manifest["suggest"]["property"], prefix="t")["result"] == [{"id": "town", "name": "town"}]
    proposed = service.follow(manifest["extend"]["propose_properties"], type="entity")["properties"]
    assert [column["id"] for column in proposed] == ["id", "name", "town"]
    extended = service.post(extend={"ids": [boris, "none"], "properties": [{"id": "town"}, {"id": "entity"}]}).json()
    assert extended["rows"] == {
        boris: {"town": [{"str": "<script>x</script>"}], "entity": []},
        "none": {"town": [], "entity": []},
    }
    preview = service.client.get(manifest["preview"]["url"].replace("{{id}}", boris))
    assert ("&lt;script&gt;x" in preview.text, "<script" in preview.text, "p1" in preview.text) == (True, False, False)
    assert "X-Frame-Options" not in preview


def test_a_ranking_project_offers_its_names():
    service = Service(ranked())
    best = service.ask(query="Сергей Иванов")[0]
    assert (best["id"], best["name"], best["match"]) == ("Sergey Ivanov", "Sergey Ivanov", False)
    assert service.follow(service.manifest["suggest"]["entity"], prefix="moham")["result"][0]["id"] == "Mohammed Ali"
    assert "M. Ali" in service.client.get(service.manifest["view"]["url"].replace("{{id}}", quote("M. Ali"))).text


def test_bad_queries_are_refused_and_every_reply_allows_other_origins():
    service = Service(clustered())
    replies = [
        (400, service.client.post(service.url, {"queries": "{"})),
        (400, service.client.post(service.url)),
        *((400, service.post(queries={"q": query})) for query in ({}, [], {"query": 5}, {"query": "\0"})),
        (400, service.post(queries={"q": {"query": "Ada", "limit": 0}})),
        (400, service.post(queries={"q": {"query": "Ada", "properties": [{"v": 1}]}})),
        (400, service.post(queries={"q": {"query": "Ada", "properties": [{"pid": "entity", "v": "p0"}]}})),
        (400, service.post(extend={"ids": "1"})),
        (400, service.client.get(service.url + "suggest/entity?cursor=-1")),
        (404, service.client.get(service.url + "preview?id=none")),
        (405, service.client.delete(service.url)),
        (413, service.post(queries={n: {"query": "Ada"} for n in range(service.manifest["batchSize"] + 1)})),
        (204, service.client.options(service.url)),
        (200, service.post(queries={})),
    ]
    assert [reply.status_code for _, reply in replies] == [status for status, _ in replies]
    assert {reply["Access-Control-Allow-Origin"] for _, reply in replies} == {"*"}


def test_the_service_is_closed_without_a_key_that_still_stands():
    project = make_open_project()
    revoked, orphaned = Service(project), Service(project)
    assert revoked.url.split("/")[-2] not in str(list(ReconciliationKey.objects.values()))
    assert "url" not in revoked.api.rows(revoked.path + "reconciliation-keys/")[0]
    revoked.api.ok("DELETE", f"{revoked.path}reconciliation-keys/{revoked.key['id']}/", 204)
    assert [Client().get(service.url).status_code for service in (revoked, orphaned)] == [401, 200]
    for key in (project.key, revoked.api.token):
        assert Client().get(f"/reconcile/{key}/").status_code == 401
    delete_project(project)
    assert Client().get(orphaned.url).status_code == 401


def test_a_fault_does_not_put_the_key_into_the_log(monkeypatch, caplog):
    service = Service(make_open_project())
    monkeypatch.delattr(reconciliation, "manifest")
    assert Client(raise_request_exception=False).get(service.url).status_code == 500
    assert ("/reconcile/KEY/" in caplog.text, "cl_" in caplog.text) == (True, False)


def test_the_admin_shows_a_new_address_once_and_revokes_it(client):
    project = make_open_project()
    client.force_login(project.memberships.get().user)
    page, make, revoke = (
        reverse(f"admin:{name}", args=[project.pk]) for name in ("integrations", "make-key", "revoke-key")
    )
    (url,) = re.findall(r'value="(http://testserver/reconcile/[^"]+)"', client.post(make, {"name": "Ann"}).text)
    assert (Client().get(url).status_code, url in client.get(page).text) == (200, False)
    client.post(revoke, {"key": project.reconciliation_keys.get().pk})
    assert Client().get(url).status_code == 401
