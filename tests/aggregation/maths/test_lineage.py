import numpy as np
import polars as pl
import pytest

from aggregation.maths.lineage import Lineage


def after(lineage, groups):
    """`groups` such as "ab c": each letter is an item."""
    keys = [key for group in groups.split() for key in group]
    labels = [label for label, group in enumerate(groups.split()) for _ in group]
    return lineage.followed_by(pl.Series(keys), np.array(labels))


def through(*runs):
    lineages = [Lineage()]
    for groups in runs:
        lineages.append(after(lineages[-1], groups))
    return lineages[-2:]


def ids(lineage):
    return dict(lineage.members.iter_rows())


@pytest.mark.parametrize(
    ("runs", "expected"),
    [
        (["ab c"], {"a": 1, "b": 1, "c": 2}),
        (["ab c", "cd ab"], {"a": 1, "b": 1, "c": 2, "d": 2}),
        (["abc", "a bc"], {"a": 2, "b": 1, "c": 1}),
        (["a bc", "abc d"], {"a": 2, "b": 2, "c": 2, "d": 3}),
        (["a b", "a", "a c"], {"a": 1, "c": 3}),
    ],
    ids=["first run", "renumbered and grown", "split", "merged", "never used again"],
)
def test_an_id_stays_with_most_of_its_entity(runs, expected):
    assert ids(through(*runs)[1]) == expected


@pytest.mark.parametrize("between", [["abcd"], ["ab cd", "abcd"], ["dcba", "dcba"], ["b cd"]])
def test_undoing_merges_or_a_removal_restores_the_ids(between):
    restored = through("a b cd", *between, "cd b a")[1]

    assert ids(restored) == {"a": 1, "b": 2, "c": 3, "d": 3}
    assert restored.retired.is_empty()


def test_a_retired_id_leads_through_later_merges_and_outlasts_its_rows():
    lineage = through("a bc defg h", "abc defg h", "bc defg", "bcdefg")[1]

    assert set(lineage.retired.select("entity", "successor").iter_rows()) == {(1, 3), (2, 3), (4, None)}


def test_changes_name_each_entity_that_is_not_as_it_was():
    before, now = through("a b cde f gh i j kl", "ab cd e g i jx y kl")

    assert now.changes_since(before, pl.Series(["k"])).rows() == [
        (1, "merged", 1),
        (1, "merged", 2),
        (3, "split", 3),
        (4, "gone", 4),
        (5, "changed", 5),
        (7, "changed", 7),
        (8, "changed", 8),
        (9, "split", 3),
        (10, "new", None),
    ]
