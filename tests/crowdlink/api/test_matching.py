"""New records against a project's entities, and names against its matcher."""

import threading
from collections import OrderedDict

import pytest

from learning import indexes, matching
from tests.crowdlink.api.caller import refusal
from tests.crowdlink.api.worlds import clustered, csv_of, owner_of, ranked
from tests.crowdlink.pipeline.world import people
from tests.factories import make_open_project

pytestmark = pytest.mark.django_db

BORIS = {"name": "Boris Lindqvist", "town": "Porto"}


def entity_of(api, path, id_):
    return api.rows(path + "entities/", q=id_)[0]["entity"]


def test_a_new_record_finds_its_entity_and_a_stranger_finds_none():
    api, path = owner_of(clustered())
    records = [{"NAME": "Boris Lindqvist", "Town": "Porto", "id": 7}, {"name": "Xu Wei", "town": "Wuhan"}]
    known, stranger = api.ok("POST", path + "match/", records=records, limit=1)["results"]
    (best,) = known["candidates"]
    assert (known["entity"], best["item"]) == (entity_of(api, path, "a1"), "a1")
    assert best["probability"] > 0.5
    assert best["reasons"]
    assert stranger["entity"] is None


def test_a_records_scores_do_not_depend_on_the_others_in_the_call():
    api, path = owner_of(clustered())
    records = [BORIS, {"name": "Dana Nakamura"}, {"name": "Gus Rahman", "town": None}] * 4
    alone = [api.ok("POST", path + "match/", records=[record])["results"][0] for record in records[:3]]
    together = api.ok("POST", path + "match/", records=records)["results"]
    assert all(result["candidates"] for result in alone)
    for one, other in zip(alone * 4, together, strict=True):
        assert [c["entity"] for c in one["candidates"]] == [c["entity"] for c in other["candidates"]]
        assert [c["probability"] for c in one["candidates"]] == pytest.approx(
            [c["probability"] for c in other["candidates"]], abs=1e-5
        )


def test_unusable_records_are_refused_by_their_number():
    api, path = owner_of(clustered())
    for records, said in [
        ([BORIS, {"nmae": "Ada"}], "Record 2: the project has no column 'nmae'."),
        ([{"entity": "p1"}], "Record 1 has none of the columns that the model compares: 'name', 'town'."),
        ([{"name": "A", "Name": "B"}], "Record 1 names a column twice."),
        ([{"name": ["A"]}], "records[0].name: Give text or a number."),
        ([BORIS] * 101, "records: Ensure this field has no more than 100 elements."),
    ]:
        status, _, message = api.refused("POST", path + "match/", records=records)
        assert (status, message[: len(said)]) == (400, said)


def test_matching_needs_a_run_and_follows_the_latest_one(settings):
    # No run may start by itself after the upload, however slow the machine is.
    settings.PATIENCE_SECONDS = 3600
    api, path = owner_of(make_open_project())
    assert api.refused("POST", path + "match/", records=[{"name": "A"}])[:2] == (409, "conflict")
    api, path = owner_of(clustered())
    newcomer = {"name": "Zoltan Quayle", "town": "Szeged"}
    api.done(path + "items/", file=csv_of([{"id": "z", **newcomer}]))
    assert api.ok("POST", path + "match/", records=[newcomer])["results"][0]["entity"] is None
    version = api.done(path + "runs/")["result"]["version"]
    found = api.ok("POST", path + "match/", records=[newcomer])
    assert (found["version"], found["results"][0]["candidates"][0]["item"]) == (version, "z")


def test_only_records_of_the_same_block_can_match():
    rows = [row | {"block": "north"} for row in people(8)]
    api, path = owner_of(clustered(rows))
    here, elsewhere = api.ok("POST", path + "match/", records=[BORIS | {"block": b} for b in ("north", "x")])["results"]
    assert (here["entity"], elsewhere["candidates"]) == (entity_of(api, path, "a1"), [])
    assert "needs its block" in api.refused("POST", path + "match/", records=[BORIS])[2]


def test_a_web_page_is_scored_within_its_block(monkeypatch):
    topics = ["violin concerto orchestra recital sonata ", "goalkeeper league penalty transfer stadium "]
    rows = [
        {
            "id": f"{side}{n}",
            "block": "Ann Lee",
            "url": f"https://{side}{n}.example/",
            "text": f"Ann Lee {topic * 40}{side}",
        }
        for n, topic in enumerate(topics)
        for side in "abc"
    ]
    api, path = owner_of(clustered(rows))
    page = {"block": "Ann Lee", "url": "https://new.example/", "text": f"About Ann Lee {topics[1] * 30}"}
    assert api.ok("POST", path + "match/", records=[page])["results"][0]["entity"] == entity_of(api, path, "a1")
    monkeypatch.setattr(matching, "MOST_PAGES_SCORED", 5)
    assert "compared with over 5 others" in api.refused("POST", path + "match/", records=[page])[2]


@pytest.mark.django_db(transaction=True)
def test_a_large_index_is_built_once_beside_the_requests_while_the_last_one_answers(monkeypatch):
    api, path = owner_of(clustered())
    build, go, builders = indexes._build, threading.Semaphore(0), []

    def held_build(*args):
        builders.append(threading.current_thread())
        assert go.acquire(timeout=60)
        return build(*args)

    def ask():
        return api.send("POST", path + "match/", records=[BORIS])

    def let_it_finish():
        go.release()
        indexes._builder.submit(int).result()

    for name, value in {"BUILT_AT_ONCE": 0, "WAIT_SECONDS": 0, "_build": held_build}.items():
        monkeypatch.setattr(indexes, name, value)
    assert [(refusal(reply)[:2], reply["Retry-After"]) for reply in (ask(), ask())] == [((503, "warming_up"), "5")] * 2
    let_it_finish()
    assert ask().json()["version"] == 1
    api.done(path + "runs/")
    assert ask().json()["version"] == 1
    let_it_finish()
    assert ask().json()["version"] == 2
    assert len(builders) == 2
    assert threading.current_thread() not in builders


def test_the_indexes_that_are_kept_stay_within_their_bound(monkeypatch):
    monkeypatch.setattr(indexes, "_kept", OrderedDict())
    monkeypatch.setattr(indexes, "MOST_ITEMS", 20)
    first, second = clustered(), clustered()
    for project in (first, second):
        matching.match_records(project, [BORIS])
    assert list(indexes._kept) == [second.key]


def test_names_are_scored_by_the_projects_matcher_or_by_one_that_is_named():
    pairs = [{"query": "Muhammad Ali", "candidate": name} for name in ("محمد علي", "Jane Doe", "")]
    api, path = owner_of(ranked())
    scored = api.ok("POST", path + "match-names/", pairs=pairs)
    assert scored["matcher"] == "trained"
    assert scored["scores"][0] > scored["scores"][1] >= scored["scores"][2] == 0
    plain = api.ok("POST", path + "match-names/", pairs=[{"query": "abcd", "candidate": "abce"}], matcher="levenshtein")
    assert plain == {"matcher": "levenshtein", "scores": [0.75]}
    assert "Choose from auto," in api.refused("POST", path + "match-names/", pairs=pairs, matcher="best")[2]
    api, path = owner_of(make_open_project(kind="rank5"))
    assert api.ok("POST", path + "match-names/", pairs=pairs)["matcher"] == "auto"
    assert api.refused("POST", path + "match-names/", pairs=pairs, matcher="trained")[0] == 409
