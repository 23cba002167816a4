import numpy as np
import polars as pl
import pytest
from scipy.special import expit

from aggregation.maths.metrics import pairwise
from labeling.maths.arrays import Pairs
from learning.maths.blockwise import NO_MATCH
from learning.maths.evidence import pair_evidence
from learning.maths.records.scorer import NO_CANDIDATES
from learning.maths.records.serials import serial_columns
from tests.learning.maths.tables import CONTACTS, every_pair, items_of, listed, persons
from tests.worlds import workflow_of


def matches(items):
    evidence = pair_evidence(items, extra=every_pair(items))
    return listed(evidence.pairs[evidence.prior > 0])


def test_a_tiny_table_is_resolved_with_no_votes():
    assert matches(items_of(CONTACTS)) == [(0, 1), (4, 5)]


def test_with_no_votes_about_as_many_matches_are_expected_as_there_are():
    items, truth = persons(2000, seed=21)
    evidence = pair_evidence(items)
    true = (truth[evidence.pairs.left] == truth[evidence.pairs.right]).sum()
    assert expit(evidence.prior).sum() == pytest.approx(true, rel=0.12)
    assert pairwise(truth, workflow_of(items, evidence).entities.labels).f1 > 0.96


@pytest.mark.parametrize("rows", [60, 300, 1500])
def test_households_stay_apart_in_a_table_with_no_duplicates(rows):
    items, _ = persons(rows, duplicates=0, seed=22)
    assert items.content.select("surname", "street").is_duplicated().any()
    assert pair_evidence(items).prior.max() < 0


def test_blank_never_matches_blank():
    items = items_of({"name": ["", "", "n/a", "N/A", "Ann Lee", "Bob Ray"], "phone": ["", "", "-", "-", "", ""]})
    assert pair_evidence(items, only=every_pair(items)).prior.tolist() == [NO_MATCH] * 15


@pytest.mark.parametrize("thin", [2, 3, 5])
def test_records_that_say_next_to_nothing_do_not_match_on_it(thin):
    columns = {name: cells + [""] * thin for name, cells in CONTACTS.items()} | {"city": ["Boston"] * (7 + thin)}
    assert matches(items_of(columns)) == [(0, 1), (4, 5)]


def test_a_blank_cell_speaks_less_against_a_match_than_a_different_one():
    columns = {"name": ["Ann Lee"] * 3 + ["Bob Ray"], "phone": ["555 1234", "", "902 8876", "311 0040"]}
    blank, different = pair_evidence(items_of(columns), only=Pairs.of([0, 0], [1, 2])).prior
    assert blank > different


def test_values_in_the_wrong_column_still_match():
    columns = {"given": ["Grace", "Hopper", "Alan", "Ada"], "surname": ["Hopper", "Grace", "Turing", "Lovelace"]}
    assert matches(items_of(columns)) == [(0, 1)]


def test_two_sources_match_though_they_name_their_columns_differently():
    columns = {
        "title": ["Sony WH-1000XM4 headphones", "Canon EOS R6 camera body", "Bosch GSB 18V drill", "", "", ""],
        "product": ["", "", "", "Headphones Sony WH1000XM4", "EOS R6 camera by Canon", "Makita circular saw"],
    }
    assert matches(items_of(columns, source=list("aaabbb"))) == [(0, 3), (1, 4)]


def test_across_two_sources_a_record_matches_its_best_offer_and_not_the_variant():
    names = ["Lumix camera DMC-FS3 black", "Lumix camera DMC-FS5 black", "Lumix DMCFS3 black", "Lumix DMCFS5 black"]
    assert matches(items_of({"name": names}, source=list("aabb"))) == [(0, 2), (1, 3)]


def test_a_pair_across_blocks_cannot_match():
    items = items_of({"name": ["John Smith"] * 2}, block=["x", "y"])
    assert pair_evidence(items, extra=every_pair(items)).prior.tolist() == [NO_MATCH]


def test_only_the_requesters_pairs_are_returned_with_the_features_that_they_have_among_all():
    items, _ = persons(300)
    whole = pair_evidence(items)
    some = pair_evidence(items, only=whole.pairs[::7])
    assert listed(some.pairs) == listed(whole.pairs[::7])
    np.testing.assert_allclose(some.features, whole.features[::7], atol=1e-6)


def test_extra_pairs_change_no_other_score():
    items, _ = persons(300)
    plain, more = pair_evidence(items), pair_evidence(items, extra=Pairs.of(np.arange(150), np.arange(150, 300)))
    assert len(more.pairs) > len(plain.pairs)
    np.testing.assert_allclose(more.prior[more.pairs.find(plain.pairs.left, plain.pairs.right)], plain.prior, atol=1e-5)


@pytest.mark.parametrize("names", [[], ["Ann"], ["", ""], ["aaa", "bbb", "ccc"]])
def test_no_candidates_is_an_empty_result_with_an_explanation(names):
    evidence = pair_evidence(items_of({"name": names}))
    assert (len(evidence.pairs), len(evidence.prior), evidence.notes) == (0, 0, (NO_CANDIDATES,))


def test_a_column_of_row_keys_changes_no_score_and_is_named():
    items, _ = persons(200)
    keyed = items_of(items.content.to_dict(as_series=False) | {"key": [f"K-{row}" for row in range(200)]})
    evidence = pair_evidence(keyed)
    np.testing.assert_allclose(evidence.prior, pair_evidence(items).prior, atol=1e-3)
    assert evidence.notes == ("The column 'key' has another code in every row, so it is not compared.",)


@pytest.mark.parametrize(
    ("pattern", "serial"),
    [("{}", True), ("3f2a0c1e-77aa-4b1c-9d00-{:012x}", True), ("2024-05-01 10:{:02}", True), ("555{:02}17", False)],
)
def test_counters_uuids_and_time_stamps_are_row_keys_but_phone_numbers_are_not(pattern, serial):
    content = persons(40)[0].content.with_columns(key=pl.Series([pattern.format(row) for row in range(40)]))
    assert serial_columns(content) == ("key",) * serial


def test_a_code_is_compared_if_it_is_all_that_tells_the_rows_apart():
    content = items_of({"part": [f"P{row}" for row in range(100)], "kind": ["bolt", "nut"] * 50}).content
    assert serial_columns(content) == ()
