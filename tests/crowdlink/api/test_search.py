"""Finding items, entities and rankings: the same with and without the index, and with it no dearer among many."""

import json

import polars as pl
import pytest
from django.db import connection
from django.urls import reverse
from django.utils import timezone

from aggregation.models import Entity, QueryRanking
from labeling.models import Item, Project
from labeling.projects import searching
from labeling.runtime import storage, text_index
from labeling.runtime.bulk import insert_rows
from tests.crowdlink.api.caller import Caller
from tests.crowdlink.api.linked import Linked
from tests.factories import make_project, run_jobs
from tests.harness.effort import effort

pytestmark = pytest.mark.django_db

NAMES = ["José Núñez", "Jose Smith", "王伟 (北京)", 'The "100%" Co_op', "Ada Lovelace", "Bo Johnson", "Cy Twombly"]
LONG_ID = "".join(f"{number:x}é" for number in range(2000))
PEOPLE = pl.DataFrame({"id": [*(f"p{n}" for n in range(6)), LONG_ID], "name": NAMES})


@pytest.fixture(params=[2, 4, 1000], ids=["indexed", "partly indexed", "read"])
def people(request, monkeypatch):
    monkeypatch.setattr(searching, "FEW", request.param)
    linked = Linked()
    linked.upload(PEOPLE.head(5))
    linked.upload(PEOPLE.tail(2))
    assert text_index.count(linked.project.pk) == {2: 7, 4: 5, 1000: 0}[request.param]
    return linked


def found(linked, q, **query):
    return [item["cells"]["name"] for item in linked.api.rows(linked.path + "items/", q=q, **query)]


def test_any_part_of_a_word_finds_an_item_whatever_its_accents(people):
    wanted = {"jose": [0, 1], "NUÑEZ jo": [0], "王伟": [2], '"100%"': [3], "o_o": [3], "%": [3], "son": [5], "p4": [4]}
    for q, places in (wanted | {"jose lovelace": [], "OR * NEAR(": [], "\\": []}).items():
        assert found(people, q) == [NAMES[place] for place in places], q
    assert found(people, "o", limit=2) == [name for name in NAMES if "o" in name]
    assert [item["id"] for item in people.api.rows(people.path + "items/", id=LONG_ID)] == [LONG_ID]
    assert people.api.rows(people.path + "items/", id=LONG_ID[:-1]) == []

    people.api.client.force_login(people.api.user)
    page = people.api.client.get(reverse("admin:items", args=[people.project.pk]), {"q": "jose"})
    assert [item.external_id for item, _, _ in page.context["rows"]] == ["p0", "p1"]


def test_a_search_follows_corrections_removals_and_erasure(people):
    people.send("PATCH", "items/", 202, id="p4", cells={"name": "ADA LOVELACE"})
    people.send("PATCH", "items/", 202, id="p1", cells={"name": "Zoë Quill"})
    people.api.ok("DELETE", people.path + "items/", 204, id="p0")

    assert [found(people, q) for q in ("lovelace", "zoe", "jose")] == [["ADA LOVELACE"], ["Zoë Quill"], []]
    assert text_index.find(people.project.pk, ["nunez"], range(100), 10) == []


def test_replaced_items_and_a_deleted_project_leave_no_text(people):
    people.upload(pl.DataFrame({"id": ["a"], "name": ["Grace Hopper"]}), replace=True)
    assert (found(people, "jose"), found(people, "grace")) == ([], ["Grace Hopper"])
    people.upload(PEOPLE)
    people.api.ok("DELETE", people.path, 204)
    assert text_index.count(people.project.pk) == 0


def test_entities_are_found_by_their_members_words(people):
    people.run()
    names = [entity["name"] for entity in people.api.rows(people.path + "entities/", q="nunez jose")]
    assert names == ["José Núñez"]


def published(api, kind, count):
    """Only the last item is José. The rows are written directly, with an entity or a ranking for each item."""
    project = make_project(api.user, kind=kind)
    names = [*(f"Person {number}" for number in range(count - 1)), "José Núñez"]
    rows = [(project.pk, n, f"r{n}", name, json.dumps({"candidate": name})) for n, name in enumerate(names)]
    insert_rows(Item, ["project_id", "number", "external_id", "block", "data"], rows)
    Project.objects.filter(pk=project.pk).update(item_count=count, columns=[{"name": "candidate", "role": "shown"}])
    run = project.runs.create(version=1, answers=0, revision=0, published_at=timezone.now())
    if kind == "clustering":
        table = pl.DataFrame({"id": [f"r{n}" for n in range(count)], "entity": range(count)})
        run.tables.create(name="entities", file=storage.store_frame(project, "run", table))
        results = [(run.pk, str(n), f"[{n}]", 1, 1, name, name.lower()) for n, name in enumerate(names)]
        insert_rows(Entity, ["run_id", "key", "items", "size", "confidence", "name", "search_text"], results)
    else:
        results = [(run.pk, name, f"[{n}]", "[1]", 1) for n, name in enumerate(names)]
        insert_rows(QueryRanking, ["run_id", "query", "items", "scores", "confidence"], results)
    searching.queue_indexing(Project.objects.all())
    run_jobs()
    if connection.vendor == "postgresql":
        connection.cursor().execute("ANALYZE")
    return f"projects/{project.pk}/"


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize(("kind", "results"), [("clustering", "entities/"), ("rank5", "rankings/")])
def test_finding_one_among_many_reads_no_more(kind, results):
    api = Caller()
    api.client.force_login(api.user)

    def efforts(count):
        path, last = published(api, kind, count), f"r{count - 1}"

        def one(call, **query):
            assert len(api.get(path + call, **query)["results"]) == 1

        def page(q):
            assert len(api.client.get(reverse("admin:items", args=[path.split("/")[1]]), {"q": q}).context["rows"]) == 1

        steps = [lambda: one("items/", id=last), lambda: one("items/", q="jose"), lambda: one(results, q="núñez")]
        steps += [lambda: page(last), lambda: page("jose")] * (kind == "clustering")
        return [effort(step)[1] for step in steps]

    few, many = efforts(1000), efforts(20_000)
    assert all(large < 2 * small + 300 for small, large in zip(few, many, strict=True)), (few, many)
