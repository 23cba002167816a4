"""Rules hold through chains and in every door, and their contradictions are named."""

import numpy as np
import polars as pl
import pytest

import crowdlink
from aggregation.maths.entities.constraints import Constraints
from aggregation.maths.pairs.votes import Votes
from benchmarks.people import people
from crowdlink.cli import main
from labeling.contents.items import read_items
from labeling.errors import InputError
from labeling.maths.arrays import Pairs
from labeling.maths.guide import Guide
from learning.engine.workflow import Workflow

CROWD = people(120).select(
    id="p" + pl.col("id").cast(pl.String), name=pl.col("given_name") + " " + pl.col("surname"), street="street"
)


def table(*rows):
    """Each row is an id, a name, a tax number and an e-mail address. Namesakes share a street."""
    own = pl.DataFrame(list(rows), schema=["id", "name", "Tax No", "email"], orient="row")
    return pl.concat([own.with_columns(street=pl.col("name").str.head(5) + " Yard"), CROWD], how="diagonal").fill_null(
        ""
    )


def together(results, ids):
    entities = dict(results.entities.select("id", "entity").iter_rows())
    return sorted("".join(other for other in ids if entities[other] == each) for each in {entities[i] for i in ids})


LOOK_ALIKES = table(
    ("a", "Quill Trading House", "12-3456780", ""),
    ("b", "Quill Trading House", "123456780", ""),
    ("c", "Quill Trading House", "12-3456781", ""),
    ("d", "Zebra Works", "12 3456781", ""),
)


def test_look_alikes_with_different_values_stay_apart_however_the_values_are_spelt():
    assert together(crowdlink.dedupe(LOOK_ALIKES, apart_if_different=["tax no"]), "abc") == ["ab", "c"]


def test_unlike_rows_with_one_value_are_joined_even_by_a_column_that_is_ignored():
    found = crowdlink.dedupe(LOOK_ALIKES, same_if_equal=["Tax No"], ignore_columns=["Tax No"])
    assert together(found, "cd") == ["cd"]


def test_a_blank_is_neutral_and_bridges_no_two_values():
    rows = [(id_, "Quill Trading House", tax, "") for id_, tax in zip("abcd", ["711", "", "712", "n/a"], strict=True)]
    found = together(crowdlink.dedupe(table(*rows), apart_if_different="Tax No", ignore_columns=["Tax No"]), "abcd")
    assert len(found) == 2
    assert not any({"a", "c"} <= set(group) for group in found)


def test_no_votes_overrule_a_rule():
    votes = pl.DataFrame({"worker": list("uvwxyz"), "left": "a", "right": "c", "same": "yes"})
    for method in ("auto", "majority"):
        found = crowdlink.aggregate(votes, LOOK_ALIKES, method=method, apart_if_different=["Tax No"])
        assert together(found, "ac") == ["a", "c"]
        assert found.pairs.select("same", "probability").rows() == [(False, 0)]


def test_a_dummy_joins_nobody():
    taxes = [f"4{n * 7919:07}" if n % 10 else "5550001" for n in range(len(CROWD))]
    found = crowdlink.dedupe(CROWD.with_columns(tax=pl.Series(taxes)), same_if_equal=["tax"])
    assert found.entities["entity"].unique_counts().max() < 6
    assert any("passes over the dummy value '5550001'" in note for note in found.notes)


CHAIN = table(
    ("a", "Anvil", "701", "one@anvil.test"),
    ("b", "Bellows", "", "One@Anvil.test"),
    ("c", "Crucible", "702", "one@anvil.test"),
    ("d", "Dross", "702", "two@dross.test"),
)
BOTH = {"apart_if_different": ["Tax No"], "same_if_equal": ["email", "Tax No"]}


def test_rules_that_contradict_each_other_keep_the_rows_apart_and_name_them():
    found = crowdlink.dedupe(CHAIN, **BOTH)
    assert together(found, "abcd") == ["ab", "cd"]
    said = (
        "A contradiction: the rows 'a' and 'c' have the same 'email', but differ in 'tax_no', so they are kept apart."
    )
    assert said in found.notes


def decided(frame, guide, same=(), different=()):
    items = read_items(frame).guided(Guide.of(guide)).items()
    pairs = [
        Pairs.of(*np.array([items.codes(pl.Series(list(p))) for p in each], int).reshape(-1, 2).T)
        for each in (same, different)
    ]
    flow = Workflow(items, Votes.none(len(items)), decisions=Constraints(*pairs))
    return flow.entities.labels[:4].tolist(), [each.reason for each in flow.binding.contradictions]


def test_a_decision_outranks_a_rule_and_the_contradiction_is_named():
    labels, reasons = decided(LOOK_ALIKES, {"apart_if_different": "Tax No"}, same=["ac"])
    assert labels[0] == labels[2]
    assert reasons == ["differ in 'tax_no', but a decision joins them."]

    labels, reasons = decided(LOOK_ALIKES, {"same_if_equal": "Tax No"}, different=["cd"])
    assert labels[2] != labels[3]
    assert reasons == ["have the same 'tax_no', but a decision keeps them apart."]


def test_a_decision_settles_a_contradiction_between_rules():
    assert decided(CHAIN, BOTH, same=["ac"]) == ([0, 0, 0, 0], [])
    assert decided(CHAIN, BOTH, different=["ac"]) == ([0, 0, 1, 1], [])


@pytest.mark.parametrize("seed", range(4))
def test_no_entity_ever_holds_two_values(seed):
    rng, crowd = np.random.default_rng(seed), people(200).drop("entity")
    drawn = {name: rng.choice(["", "", *map(str, range(1, most))], len(crowd)) for name, most in (("x", 4), ("y", 150))}
    frame = crowd.with_columns(**{name: pl.Series(values) for name, values in drawn.items()})
    found = crowdlink.dedupe(frame, apart_if_different=["x"], same_if_equal=["y"], ignore_columns=["x", "y"]).resolved
    assert found.filter(pl.col("x") != "").group_by("entity").agg(pl.col("x").n_unique())["x"].max() == 1
    whole = found.filter(pl.col("y") != "", pl.col("x") != "").group_by("x", "y").agg(pl.col("entity").n_unique())
    assert whole["entity"].max() == 1


def test_a_model_keeps_its_rules_for_new_tables_pairs_and_single_records(tmp_path):
    LOOK_ALIKES.write_csv(items := tmp_path / "items.csv")
    rules = ["--apart-if-different", "Tax No", "--same-if-equal", "Tax No", "--column-type", "name=company"]
    main(["train", str(items), *rules, "--out", str(tmp_path / "model")])
    model = crowdlink.load_model(tmp_path / "model")
    assert model.metadata["column_types"] == {"name": "company"}

    resolved = model.resolve(LOOK_ALIKES)
    assert together(resolved, "abcd") == ["ab", "cd"]
    scored = model.score_pairs(LOOK_ALIKES, pl.DataFrame({"left": ["a", "c"], "right": ["c", "d"]}))
    assert scored["probability"].to_list() == [0, 1]

    new = table(("x", "Unheard Of", "123456781", ""), ("y", "Quill Trading House", "99-0000001", "")).head(2)
    links = model.link(new, resolved.resolved).filter("same")
    assert links.select("id", "match", "probability").rows() == [("x", "c", 1)]


@pytest.mark.parametrize(
    ("option", "said"),
    [
        ({"same_if_equal": ["vat"]}, "names the column 'vat', but the items have only"),
        ({"column_types": {"name": "noun"}}, "The type of 'name' is 'noun'. Choose from person"),
        ({"apart_if_different": [3]}, "Give a list of the columns' names"),
    ],
)
def test_a_slip_in_a_rule_or_a_type_is_refused(option, said):
    with pytest.raises(InputError, match=said):
        crowdlink.dedupe(LOOK_ALIKES, **option)
