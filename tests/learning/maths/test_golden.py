from dataclasses import replace

import polars as pl
import pytest

from labeling.contents.golden_rules import golden_rules
from labeling.contents.items import read_items
from labeling.errors import InputError
from learning.maths.golden import golden_records
from learning.maths.golden_choice import Contest

TABLE = read_items(b"""id,source,name,phone,street,city,price,updated
a,crm,A. Okafor,n/a,1 Mill Road,,90,3 May 2021
b,shop,Ada Okafor,n/a,,Leeds,100.5,2024-01-15
c,shop,ADA OKAFOR,0113 496 0000,7 Oak Street,York,9,2019-12-31
d,web,Ada Okafor-Lindqvist,,,,,2025-02-01
e,crm,Boris Petrov,,,Graz,5,2020-01-01
""")
ENTITIES = pl.DataFrame(
    {"id": list("abcde"), "entity": [7, 7, 7, 7, 2], "canonical": [False, True, False, False, True]}
)


def golden(rules, overrules=()):
    return golden_records(TABLE, ENTITIES, golden_rules(rules, TABLE.roles), overrules).row(1, named=True)


@pytest.mark.parametrize(
    ("rules", "expected"),
    [
        (
            {},
            {
                "entity": 7,
                "name": "Ada Okafor",
                "name_from": "b",
                "phone": "0113 496 0000",
                "phone_from_source": "shop",
            },
        ),
        ({"name": "longest"}, {"name_from": "d"}),
        ({"price": "least"}, {"price": "9"}),
        ({"Price": "greatest"}, {"price": "100.5"}),
        ({"updated": "least"}, {"updated": "2019-12-31"}),
        ({"*": "latest:updated"}, {"name_from": "d", "street": "1 Mill Road", "city": "Leeds"}),
        ({"*": "source:crm,web"}, {"name_from": "a", "phone_from": "c"}),
        ({"street,city": "commonest"}, {"street": "7 Oak Street", "city": "York"}),
        ({"street,city": "latest:updated"}, {"street": "", "street_from": "", "city": "Leeds"}),
    ],
)
def test_each_rule_takes_a_real_value_and_says_from_where(rules, expected):
    assert {name: golden(rules)[name] for name in expected} == expected


def test_a_reviewers_value_wins():
    record = golden({}, [("a", "name", "A. Okafor"), ("c", "city", "Hull"), ("gone", "price", "1")])

    assert [record[name] for name in ("name", "name_from", "city", "city_from")] == ["A. Okafor", "a", "Hull", ""]


@pytest.mark.parametrize(
    ("rules", "error"),
    [
        ({"colour": "least"}, "names the column 'colour'"),
        ({"name": "latest"}, "no golden rule 'latest'"),
        ({"name": "source:erp"}, "names the source 'erp'"),
        ({"name": "least", "city,name": "longest"}, "two golden rules"),
    ],
)
def test_a_bad_rule_is_named(rules, error):
    with pytest.raises(InputError, match=error):
        golden_rules(rules, TABLE.roles, ["crm", "shop"])


def test_only_entities_that_say_something_else_are_read_again(monkeypatch):
    rules, memo, read, merits = golden_rules({}, TABLE.roles), {}, [], Contest._merits
    entities = ENTITIES.with_columns(entity=pl.Series([7, 7, 3, 3, 2]))
    golden_records(TABLE, entities, rules, memo=memo)
    edited = replace(TABLE, cells=TABLE.cells.with_columns(pl.col("street").replace("7 Oak Street", "n/a")))
    afresh = golden_records(edited, entities, rules)
    monkeypatch.setattr(Contest, "_merits", lambda *given: read.extend(given[2]) or merits(*given))

    assert golden_records(edited, entities, rules, memo=memo).equals(afresh)
    assert set(read) == {2, 3}
    longest = golden_rules({"*": "longest"}, TABLE.roles)
    assert golden_records(edited, entities, longest, memo=memo).equals(golden_records(edited, entities, longest))
