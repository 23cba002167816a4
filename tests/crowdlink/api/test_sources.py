"""Each file is a source, with its own ids and its own names for the columns."""

import polars as pl
import pytest

import crowdlink
from crowdlink.demo import simulated
from labeling.models import Project
from labeling.worker.tasks import task_of
from tests.crowdlink.api.linked import Linked
from tests.factories import ask, make_worker

pytestmark = pytest.mark.django_db


def test_two_files_that_both_number_from_one_are_linked_as_on_files():
    linked = Linked.both()
    on_files = crowdlink.link({"shop": linked.shop, "depot": linked.depot})

    assert linked.matches() == linked.truth
    for name in ("matches", "unmatched", "golden", "resolved"):
        assert linked.table(name).equals(
            pl.read_csv(on_files[name].write_csv().encode(), infer_schema=False).select(pl.all().replace("", None))
        )
    assert linked.send("GET", "")["columns"]["product_name"] == "same:title"


def test_a_file_with_other_columns_is_a_new_source_and_gives_the_first_no_ids():
    linked = Linked()
    linked.upload(linked.shop.drop("sku"))

    result = linked.upload(linked.depot, id_column="product_no")

    items = linked.table("items")
    assert items.filter(pl.col("source") != result["source"])["product_no"].null_count() == linked.shop.height
    assert items["id"].to_list() == [*linked.shop["sku"], *linked.depot["product_no"]]


def test_cards_show_corresponding_columns_as_one_and_the_requester_can_correct_them():
    linked = Linked.both(design="random")
    linked.send("POST", "launch/", 202)
    assignment = ask(make_worker(linked.project))

    cards = task_of(linked.project, "group", assignment).items.values()
    assert {tuple(card) for card in cards} == {("title", "brand", "price")}
    assert all(all(card.values()) for card in cards)

    linked.send("POST", "columns/", roles={"cost": "shown"})
    assert "cost" in next(iter(task_of(linked.project, "group", assignment).items.values()))


def test_first_and_last_name_are_read_as_the_full_name_of_a_later_source():
    linked, names = Linked(), [("Ada", "Okafor"), ("Boris", "Petrov"), ("Chidi", "Rahman"), ("Dana", "Quintero")]
    linked.upload(pl.DataFrame(names, ["first_name", "surname"], orient="row"), source="crm")

    linked.upload(
        pl.DataFrame({"Full name": [f"{last.upper()}, {first}" for first, last in names]}), source="list", header="1"
    )

    assert linked.send("GET", "")["columns"] == dict.fromkeys(["first_name", "surname"], "same:Full name") | {
        "Full name": "shown"
    }


def test_whatever_names_an_item_takes_and_gives_its_source():
    linked = Linked.both()
    left, right = min(linked.truth)
    linked.vote(left, right, "no")
    linked.upload(pl.DataFrame({"id": [left, right], "source": ["shop", "depot"], "entity": "x"}), "gold")
    pair = {"left": left, "left_source": "shop", "right": right, "right_source": "depot"}

    assert (
        linked.table("pairs").select(*pair).to_dicts()
        == linked.table("answers").select(*pair).unique().to_dicts()
        == [pair]
    )
    assert linked.table("gold").select("id", "source").rows() == [(left, "shop"), (right, "depot")]
    assert [item["source"] for item in linked.send("GET", "items/", id="3")["results"]] == ["shop", "depot"]
    (item,) = linked.send("GET", "items/", id="3", source="depot")["results"]
    assert (item["id"], item["cells"]) == ("3", linked.depot.row(2, named=True))
    assert linked.send("GET", "reasons/", **pair)["reasons"]
    assert "Say which" in linked.api.refused("GET", linked.path + "reasons/", left="1", right="2")[2]
    decision = linked.send("POST", "decisions/", 201, action="merge", groups=[["1", "1"]], sources=[["shop", "depot"]])
    assert (decision["groups"], decision["sources"]) == ([["1", "1"]], [["shop", "depot"]])
    assert linked.entity("1") == linked.entity("1", "depot")


def test_the_model_takes_new_records_under_a_sources_own_column_names():
    linked = Linked.both()
    left, right = min(linked.truth)
    record = linked.depot.filter(product_no=right).drop("product_no")

    (found,) = linked.send("POST", "match/", records=record.to_dicts())["results"]

    assert found["entity"] == linked.entity(left)
    assert (found["candidates"][0]["item"], found["candidates"][0]["item_source"]) in {(left, "shop"), (right, "depot")}
    linked.api.done(linked.path + "new-data/", file=linked.depot.write_csv().encode())


def test_copies_and_archives_keep_the_sources_and_what_was_removed():
    linked = Linked.both(golden_rules={"price": "least"})
    linked.upload(linked.depot.head(-1), source="depot", mode="sync")
    copy = linked.api.done(linked.path + "copy/")["project"]
    restored = linked.api.done("projects/import/", file=linked.api.get(linked.path + "archive/"))["project"]
    simulated.catch_up()

    for other in (copy, restored):
        assert linked.api.get(f"projects/{other}/exports/items.csv") == linked.api.get(
            linked.path + "exports/items.csv"
        )
        assert Project.objects.get(pk=other).golden_rules == {"price": "least"}
