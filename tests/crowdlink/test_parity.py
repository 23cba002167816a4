"""Every door gives the same result, since all call one engine."""

import polars as pl
import pytest

import crowdlink
from benchmarks.people import people
from crowdlink.cli import main
from labeling.models import Hit, Item
from tests.crowdlink.api.caller import Caller

pytestmark = pytest.mark.django_db

TRUTH = people(240).with_columns(source=pl.when(pl.int_range(pl.len()).over("entity") == 0).then(pl.lit("crm")))
TRUTH = TRUTH.with_columns(pl.col("source").fill_null("shop"))
ITEMS = TRUTH.drop("entity")


def groups(entities):
    entities = pl.read_csv(entities, infer_schema=False) if not isinstance(entities, pl.DataFrame) else entities
    return sorted(sorted(map(str, ids)) for ids in entities.group_by("entity").agg("id")["id"])


def as_file(frame):
    return frame.write_csv().encode()


def project_with(api, items=ITEMS, **settings):
    path = f"projects/{api.ok('POST', 'projects/', 201, name='People', **settings)['id']}/"
    api.done(path + "items/", file=as_file(items))
    return path


def entities_of(api, path):
    api.done(path + "runs/")
    return groups(api.get(path + "exports/entities.csv"))


def hits_made():
    ids = dict(Item.objects.values_list("number", "external_id"))
    return [{ids[number] for number in hit.items} for hit in Hit.objects.order_by("pk")]


@pytest.mark.parametrize("free", [[], ["crm"]])
def test_with_no_answers_a_server_its_model_and_a_model_from_files_agree(free, tmp_path):
    api = Caller()
    path = project_with(api, duplicate_free_sources=free)
    served = entities_of(api, path)
    assert 1 < len(served) < len(ITEMS)

    ITEMS.write_csv(tmp_path / "items.csv")
    (tmp_path / "model").write_bytes(api.get(path + "model/"))
    main(["resolve", str(tmp_path / "items.csv"), "--model", str(tmp_path / "model"), "--out", str(tmp_path / "out")])

    assert groups(tmp_path / "out" / "entities.csv") == served
    assert groups(crowdlink.train(ITEMS, duplicate_free=free).resolve(ITEMS).entities) == served


@pytest.mark.parametrize("design", ["adaptive", "random"])
def test_a_simulation_replayed_through_a_server_the_command_and_python_agrees_with_itself(design, tmp_path):
    simulation = crowdlink.simulate(TRUTH, truth_column="entity", design=design, budget=150, compare=False)
    expected = groups(simulation.entities)
    api = Caller()
    path = project_with(api, design=design)
    api.done(path + "answers/", file=as_file(simulation.answers))
    ITEMS.write_csv(tmp_path / "items.csv")
    simulation.answers.write_csv(tmp_path / "answers.csv")
    main(["aggregate", str(tmp_path / "answers.csv"), "--items", str(tmp_path / "items.csv"), "--out", str(tmp_path)])

    assert entities_of(api, path) == expected
    assert groups(tmp_path / "entities.csv") == expected
    assert groups(crowdlink.aggregate(simulation.answers, ITEMS).entities) == expected


@pytest.mark.parametrize(("design", "budget", "hits"), [("random", 20, 4), ("adaptive", 2, 2)])
def test_a_simulation_spends_a_budget_on_the_hits_that_a_server_hands_out_first(design, budget, hits):
    answers = crowdlink.simulate(TRUTH, truth_column="entity", design=design, budget=budget, compare=False).answers
    api = Caller()
    api.done(project_with(api, ITEMS.reverse(), design=design, budget=budget) + "launch/")

    shown = [set(map(str, items)) for items in answers.group_by("hit", maintain_order=True).agg("item")["item"]]
    assert shown == hits_made()[:hits]


def test_a_simulation_pauses_bad_workers_and_leaves_their_answers_out():
    answers = crowdlink.simulate(TRUTH, truth_column="entity", design="random", compare=False).answers
    by_worker = answers.group_by("worker").agg(pl.col("status").unique())
    excluded = by_worker.filter(pl.col("status").list.contains("excluded"))
    assert 0 < excluded.height <= 12
    assert excluded["status"].list.len().max() == 1


def test_resolved_pairs_are_the_same_exactly_where_their_items_share_an_entity():
    found = crowdlink.train(ITEMS).resolve(ITEMS, duplicate_free=["crm", "shop"])
    entity = dict(found.entities.select("id", "entity").iter_rows())
    together = [entity[left] == entity[right] for left, right in found.pairs.select("left", "right").iter_rows()]
    assert found.pairs["same"].to_list() == (found.pairs["probability"] > 0.5).to_list() == together
    assert any(together)


def test_every_door_refuses_a_misspelt_duplicate_free_source():
    message = "No item has the source 'CMR'. The sources are 'crm', 'shop'."
    answers = pl.DataFrame({"worker": "ann", "left": ITEMS["id"][0], "right": ITEMS["id"][1], "same": True})
    for door in (
        lambda **free: crowdlink.aggregate(answers, ITEMS, **free),
        lambda **free: crowdlink.train(ITEMS, **free),
        lambda **free: crowdlink.train(ITEMS).resolve(ITEMS, **free),
        lambda **free: crowdlink.simulate(TRUTH, truth_column="entity", **free),
    ):
        with pytest.raises(crowdlink.InputError, match=message):
            door(duplicate_free=["CMR"])
    api = Caller()
    assert api.refused("PATCH", project_with(api), duplicate_free_sources=["CMR"])[::2] == (400, message)
    assert api.refused("POST", project_with(api, duplicate_free_sources=["CMR"]) + "launch/")[::2] == (400, message)


def test_the_random_design_shows_the_requesters_own_pairs_and_nothing_else():
    ids = ITEMS["id"]
    own = pl.DataFrame({"left": ids[:12], "right": ids[100:112]})
    api = Caller()
    path = project_with(api, design="random")
    api.done(path + "pairs/", file=as_file(own))
    api.done(path + "launch/")

    hits = hits_made()
    assert len(hits) == 3
    assert all(any({left, right} <= hit for hit in hits) for left, right in own.iter_rows())
    assert set().union(*hits) == {*own["left"], *own["right"]}
