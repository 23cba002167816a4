"""Newer exports, corrections and erasure, and the entity ids that last through them."""

import polars as pl
import pytest
from django.apps import apps

from labeling.models import Assignment, Hit, StoredFile
from labeling.runtime import storage
from tests.crowdlink.api.linked import Linked
from tests.factories import answer, ask, make_worker

pytestmark = pytest.mark.django_db

NOTHING = dict.fromkeys(("new", "changed", "lapsed", "unchanged", "removed"), 0)


def with_cell(frame, row, column, value):
    changed = frame.clone()
    changed[row, column] = value
    return changed


def test_a_newer_export_adds_updates_and_if_asked_removes():
    linked = Linked()
    linked.upload(linked.shop.head(-2), source="shop")
    newer = with_cell(linked.shop, 3, "brand", linked.shop["brand"][3].upper()).slice(1)

    assert linked.upload(newer, mode="update")["changes"] == NOTHING | {"new": 2, "changed": 1, "unchanged": 21}
    assert linked.send("GET", "")["items"] == 25
    assert linked.upload(newer, mode="sync")["changes"] == NOTHING | {"unchanged": 24, "removed": 1}
    assert linked.table("items").equals(newer)
    assert linked.send("GET", "")["items"] == 24


@pytest.mark.parametrize("dropped", [[], ["sku"]], ids=["by a column that names them", "by their content"])
def test_rows_that_were_numbered_are_known_again(dropped):
    linked = Linked()
    linked.upload(linked.shop.drop(dropped).head(20))

    changes = linked.upload(linked.shop.drop(dropped).reverse(), mode="update")["changes"]

    assert changes == NOTHING | {"new": 5, "unchanged": 20}
    assert linked.table("items")["id"].to_list() == [str(n) for n in range(1, 26)]


def test_with_no_mode_a_newer_export_of_numbered_rows_doubles_none():
    linked = Linked()
    linked.upload(linked.shop.head(20))

    result = linked.upload(linked.shop)

    assert result["changes"] == NOTHING | {"new": 5, "unchanged": 20}
    assert "newer export" in result["notes"][0]
    assert linked.upload(linked.shop, mode="add")["changes"]["new"] == 25


def test_a_sync_touches_only_its_own_source_and_must_know_which():
    linked = Linked.both()
    assert linked.upload(linked.depot.head(5), mode="sync")["changes"]["removed"] == 20
    assert linked.table("entities")["source"].to_list().count("shop") == 25

    linked.upload(linked.shop, source="outlet")
    job = linked.send("POST", "items/", 202, file=linked.shop.head(1).write_csv().encode(), mode="sync")
    assert "Several sources have this file's columns" in linked.api.get(f"jobs/{job['id']}/")["error"]


def test_a_new_time_stamp_costs_no_answer_and_another_product_loses_its_own():
    linked = Linked(design="random", hits_per_item=1, workers_per_hit=1)
    shop = linked.shop.with_columns(checked=pl.lit("2026-01-05 10:00"))
    linked.upload(shop, source="shop")
    linked.send("POST", "launch/", 202)
    answer(make_worker(linked.project))
    before = linked.table("answers")
    row = int(before["item"][0]) - 1

    newer = shop.with_columns(checked=pl.lit("2026-02-07 09:30"))
    assert linked.upload(newer, mode="update")["changes"] == NOTHING | {"changed": 25}
    assert linked.table("answers").equals(before)

    changes = linked.upload(with_cell(newer, row, "title", "Zenith QQ-1 tent"), mode="update")["changes"]
    assert changes == NOTHING | {"changed": 1, "lapsed": 1, "unchanged": 24}
    assert linked.table("answers")["status"].to_list() == ["excluded"] + ["counted"] * (before.height - 1)
    exported = linked.api.get(linked.path + "exports/answers.csv")
    job = linked.send("POST", "answers/", 202, file=exported)
    assert "would count twice" in linked.api.get(f"jobs/{job['id']}/")["error"]


def test_a_removed_row_leaves_the_hits_and_comes_back_with_its_answers_and_its_entity():
    linked = Linked.both(design="random")
    left, right = min(linked.truth)
    linked.vote(left, right, "no")
    linked.send("POST", "launch/", 202)
    entity = linked.entity(left)

    linked.upload(linked.shop.filter(pl.col("sku") != left), mode="sync")
    assert not any(int(left) - 1 in hit.items for hit in Hit.objects.all())
    assert linked.table("changes").rows() == [(entity, "gone", entity)]
    assert linked.api.refused("GET", f"{linked.path}entities/{entity}/")[:2] == (410, "gone")
    assert linked.table("pairs").is_empty()

    linked.upload(linked.shop, mode="sync")
    assert (linked.entity(left), linked.table("pairs")["same"].to_list()) == (entity, ["0"])


def test_a_correction_lapses_imported_answers_only_if_it_bears_on_the_match():
    linked = Linked.both()
    left, right = min(linked.truth)
    linked.vote(left, right, "no")
    title = linked.shop.filter(sku=left)["title"].item()

    linked.send("PATCH", "items/", 202, id=left, source="shop", cells={"Title": title.upper()})
    assert linked.table("pairs").height == 1
    assert linked.table("changes").rows() == [(linked.entity(left), "changed", linked.entity(left))]

    linked.send("PATCH", "items/", 202, id=left, source="shop", cells={"title": "Zenith QQ-1 tent"})
    assert linked.table("pairs").is_empty()
    assert linked.send("GET", "items/", id=left, source="shop")["results"][0]["cells"]["title"] == "Zenith QQ-1 tent"
    assert (
        "no column 'cost'"
        in linked.api.refused("PATCH", linked.path + "items/", id="1", source="shop", cells={"cost": 1})[2]
    )


def test_a_retired_id_leads_to_its_successor_and_undoing_the_merge_restores_it():
    linked = Linked.both()
    small, large = linked.entity("25"), linked.entity("1")

    decision = linked.api.ok("POST", linked.path + "review/merge/", 201, entities=[small, large])
    assert linked.send("GET", f"entities/{small}/")["entity"] == large
    assert linked.send("GET", f"entities/{small}/")["entity"] == large
    assert (large, "merged", small) in linked.table("changes").rows()
    assert linked.table("retired").rows() == [(small, large)]

    linked.send("POST", f"decisions/{decision['id']}/undo/")
    assert (linked.entity("25"), linked.entity("1")) == (small, large)
    assert linked.api.refused("GET", linked.path + "entities/9999/")[0] == 404
    linked.run()
    assert [linked.table("changes", **since).height for since in ({}, {"since": 2}, {"since": 1})] == [0, 2, 0]


def test_an_entity_whose_only_item_is_erased_is_gone():
    linked = Linked.both()
    alone = linked.entity("25")

    linked.send("DELETE", "items/?id=25&source=shop", 204)

    assert linked.table("changes", since=1).rows() == [(alone, "gone", alone)]
    assert linked.api.refused("GET", f"{linked.path}entities/{alone}/")[0] == 410
    assert "" not in linked.table("entities")["id"].fill_null("")


def everything_stored():
    """Every row of every table as text, with the stored tables unpacked."""
    rows = [str(list(model.objects.values())) for model in apps.get_models() if model.__name__ != "Chunk"]
    for file in StoredFile.objects.all():
        content = storage.read(file)
        rows.append(str(pl.read_parquet(content).rows() if content.startswith(b"PAR1") else content))
    return " ".join(rows).lower()


def test_erasing_an_item_leaves_nothing_of_it_in_any_run_or_version():
    linked = Linked(design="random", hits_per_item=1)
    secret = {"sku": "zz-secret-id", "title": linked.shop["title"][0] + " xyzzyplugh", "brand": "Acme", "price": "1"}
    linked.upload(pl.concat([pl.DataFrame([secret]), linked.shop]), source="shop")
    linked.upload(linked.depot, source="depot")
    linked.vote(secret["sku"], "1", "yes")
    linked.upload(pl.DataFrame({"id": [secret["sku"], "2"], "source": "shop", "entity": "x"}), "gold")
    linked.send("POST", "launch/", 202)
    worker = make_worker(linked.project)
    while isinstance(ask(worker), Assignment):
        answer(worker)
    linked.send("POST", "items/", 202, file=pl.DataFrame([secret]).write_csv().encode(), source="shop")
    linked.send("PATCH", "items/", 202, id=secret["sku"], cells={"title": "Xyzzyplugh tent 99"})
    linked.run()
    assert "xyzzyplugh" in everything_stored()
    models = set(StoredFile.objects.filter(name="auto").values_list("pk", flat=True))

    linked.api.ok("DELETE", linked.path + "items/", 204, id=secret["sku"])

    assert "xyzzyplugh" not in everything_stored()
    assert "zz-secret-id" not in everything_stored()
    assert models
    assert not StoredFile.objects.filter(pk__in=models).exists()
    for name in ("entities", "golden", "unmatched", "resolved", "answers", "gold"):
        assert linked.table(name).height
    assert linked.api.get(linked.path + "entities/")["results"]
    assert linked.send("GET", "")["items"] == linked.table("entities").height == 50
    assert linked.api.get(linked.path + "model/")


def test_a_reviewer_overrules_a_golden_value_until_it_is_reset():
    linked = Linked.both(golden_rules={"price": "greatest", "*": "source:depot"})
    left = min(linked.truth)[0]
    entity, row = linked.entity(left), linked.shop.filter(sku=left).row(0, named=True)

    def golden():
        return linked.table("golden").filter(entity=entity).select("price", "brand", "brand_from_source").row(0)

    assert golden() == (row["price"], row["brand"].upper(), "depot")
    shown = linked.send("POST", f"entities/{entity}/golden/", column="Brand", value=row["brand"])["golden"][1]
    assert (shown["value"], shown["id"], shown["source"], shown["overruled"]) == (row["brand"], left, "shop", True)
    linked.send("POST", f"entities/{entity}/golden/", column="brand", value="Typed")
    linked.run()
    assert golden()[1:] == ("Typed", None)
    linked.send("POST", f"entities/{entity}/golden/", column="brand", value=None)
    assert golden()[1:] == (row["brand"].upper(), "depot")
    assert "no golden rule" in linked.api.refused("PATCH", linked.path, golden_rules={"price": "best"})[2]
