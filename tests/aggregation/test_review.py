from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from aggregation import review
from aggregation.maths.entities.constraints import Constraints
from aggregation.rulings import Rulings
from labeling.errors import InputError
from labeling.maths.arrays import Pairs
from tests.factories import add_items, make_open_project, make_project

pytestmark = pytest.mark.django_db

groupings = st.dictionaries(st.integers(0, 7), st.integers(0, 2), min_size=1).map(
    lambda labels: [[item for item in labels if labels[item] == label] for label in set(labels.values())]
)


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(groupings, min_size=1, max_size=6))
def test_rulings_never_contradict_each_other_and_the_newest_holds_in_full(decisions):
    rulings = Rulings(decisions)
    Constraints(Pairs.of(*zip(*rulings.same, strict=True)), Pairs.of(*zip(*rulings.different, strict=True)))
    newest = {item: label for label, group in enumerate(decisions[0]) for item in group}
    for left, right in combinations(newest, 2):
        assert rulings.verdict(left, right) is (newest[left] == newest[right])


def test_a_later_split_replaces_only_its_part_of_an_earlier_merge():
    project = make_open_project()
    review.decide(project, None, "merge", [[0, 1, 2]])
    split = review.decide(project, None, "split", [[0], [1]])
    assert review.decided_pairs(project) == ([(0, 2)], [(0, 1)])
    review.undo(split)
    assert review.decided_pairs(project) == ([(0, 1), (0, 2)], [])
    assert [decision.action for decision in review.history(project)] == ["split", "merge"]


def test_a_large_split_takes_as_many_pairs_as_items():
    assert len((rulings := Rulings([[range(5000), range(5000, 10_000)]])).same + rulings.different) == 9999


def test_a_decision_and_its_first_undo_each_outdate_the_results():
    project = make_open_project()
    decision = review.decide(project, None, "merge", [[0, 1]])
    review.undo(decision)
    review.undo(decision)
    project.refresh_from_db()
    assert (decision.revision, project.revision) == (1, 2)


def test_the_last_ranking_of_a_query_holds():
    project = make_open_project(kind="rank5")
    for order in ([0, 1, 2], [5, 4, 3], [2, 0, 1]):
        review.decide(project, None, "rank", [order])
    assert review.decided_rankings(project) == {"Query 0": [2, 0, 1], "Query 1": [5, 4, 3]}


@pytest.mark.parametrize(
    ("kind", "action", "groups", "message"),
    [
        ("clustering", "merge", [[0]], "at least two items"),
        ("clustering", "merge", [[0, 2]], "one block"),
        ("clustering", "merge", [[0, 4]], "does not have"),
        ("clustering", "split", [[0, 1]], "at least two groups"),
        ("clustering", "split", [[0], [0]], "named twice"),
        ("clustering", "confirm", [[]], "empty"),
        ("clustering", "rank", [[0, 1]], "merge, split, confirm"),
        ("rank5", "rank", [[0]], "incomplete"),
        ("rank5", "rank", [[0, 2]], "one query"),
    ],
)
def test_a_bad_decision_names_its_cause_and_stores_nothing(kind, action, groups, message):
    project = make_project(kind=kind)
    add_items(
        project,
        [
            dict.fromkeys(["id", "candidate"], f"r{n}") | dict.fromkeys(["block", "query"], f"b{n // 2}")
            for n in range(4)
        ],
    )
    with pytest.raises(InputError, match=message):
        review.decide(project, None, action, groups)
    assert project.decisions.count() == 0
