"""Types and rules through REST: setting them, their effect on runs and on match/, and contradictions in Review."""

import pytest

from tests.crowdlink.api.caller import Caller
from tests.crowdlink.test_parity import as_file, entities_of, project_with
from tests.crowdlink.test_rules import BOTH, CHAIN, LOOK_ALIKES

pytestmark = pytest.mark.django_db


def lettered(entities):
    return [own for group in entities if (own := "".join(id_ for id_ in group if id_.isalpha()))]


def contradictions(api, path):
    return [(p["left"], p["right"], p["contradiction"]) for p in api.rows(path + "review/pairs/") if p["contradiction"]]


def test_types_are_shown_before_and_after_the_import_and_can_be_changed():
    api = Caller()
    path = project_with(api, CHAIN)
    assert api.ok("POST", path + "preview/", file=as_file(CHAIN))["types"]["email"] == "email"
    assert api.get(path)["types"]["street"] == "address"

    changed = api.ok("POST", path + "columns/", types={"Street": "text"})
    assert (changed["types"]["street"], changed["types"]["email"]) == ("text", "email")
    assert api.ok("POST", path + "columns/", types={"street": ""})["types"]["street"] == "address"
    assert "names the column 'road'" in api.refused("POST", path + "columns/", types={"road": "text"})[2]


def test_a_rule_that_is_set_later_changes_the_next_run_and_what_match_says():
    api = Caller()
    path = project_with(api, LOOK_ALIKES)
    api.ok("POST", path + "columns/", roles={"Tax No": "ignored"})
    assert lettered(entities_of(api, path)) == ["abc", "d"]

    api.ok("PATCH", path, apart_if_different=["tax no"], same_if_equal=["tax no"])
    assert lettered(entities_of(api, path)) == ["ab", "cd"]
    records = [{"name": "Unheard Of", "Tax No": "123456781"}, {"name": "Quill Trading House", "Tax No": "5"}]
    joined, parted = api.ok("POST", path + "match/", records=records)["results"]
    best = joined["candidates"][0]
    assert (best["item"], best["entity"], best["probability"]) == ("c", joined["entity"], 1)
    assert best["reasons"][0]["name"] == "rule: the same tax_no"
    assert parted["entity"] is None


def test_a_rule_can_come_with_the_file_and_must_name_one_of_its_columns():
    api = Caller()
    path = f"projects/{api.ok('POST', 'projects/', 201, name='Firms')['id']}/"
    assert api.refused("POST", path + "items/", file=as_file(LOOK_ALIKES), same_if_equal="vat")[0] == 400
    api.done(path + "items/", file=as_file(LOOK_ALIKES), same_if_equal="tax no")
    assert api.get(path)["same_if_equal"] == ["Tax No"]


def test_a_rule_on_a_column_that_never_came_stops_the_launch():
    api = Caller()
    path = project_with(api, LOOK_ALIKES, apart_if_different=["vat"])
    assert "names the column 'vat'" in api.refused("POST", path + "launch/")[2]


def test_a_contradiction_between_rules_waits_in_review_until_it_is_decided():
    api = Caller()
    path = project_with(api, CHAIN, **BOTH)
    assert lettered(entities_of(api, path)) == ["ab", "cd"]
    said = "These two have the same 'email', but differ in 'tax_no', so they are kept apart."
    assert contradictions(api, path) == [("a", "c", said)]

    api.ok("POST", path + "decisions/", 201, action="merge", groups=[["a", "c"]])
    assert contradictions(api, path) == []
    assert (lettered(entities_of(api, path)), contradictions(api, path)) == (["abcd"], [])


def test_a_decision_against_a_rule_waits_in_review_until_it_is_confirmed():
    api = Caller()
    path = project_with(api, LOOK_ALIKES, apart_if_different=["Tax No"])
    for waiting in ([("a", "c", "These two differ in 'tax_no', but a decision joins them.")], []):
        api.ok("POST", path + "decisions/", 201, action="merge", groups=[["a", "c"]])
        assert lettered(entities_of(api, path)) == ["abc", "d"]
        assert contradictions(api, path) == waiting
