import polars as pl
import pytest

from aggregation.maths.pairs.votes import Votes
from labeling.errors import InputError
from tests.worlds import groupings, pair_answers, votes_of


def listed(votes):
    return list(zip(votes.worker.tolist(), votes.left.tolist(), votes.right.tolist(), votes.same.tolist(), strict=True))


def test_a_grouping_is_a_vote_on_each_pair_shown_and_cannot_tell_is_none():
    votes = votes_of(
        groupings([("w", "1", "a", "x"), ("w", "1", "b", "x"), ("w", "1", "c", "y"), ("w", "1", "d", None)])
    )
    assert listed(votes) == [(0, 0, 1, True), (0, 0, 2, False), (0, 1, 2, False)]
    assert votes.unsure.tolist() == [3]


def test_items_of_different_hits_are_not_compared_though_their_groups_share_a_name():
    votes = votes_of(groupings([("w", hit, item, "x") for hit, item in ["1a", "1b", "2c", "2d"]]))
    assert listed(votes) == [(0, 0, 1, True), (0, 2, 3, True)]
    assert votes.answer.tolist() == [0, 1]
    assert votes.answers_per_worker.tolist() == [2]


def test_repeated_and_reversed_votes_are_kept_on_one_pair():
    rows = [("v", "a", "b", True), ("w", "b", "a", False), ("v", "b", "a", True), ("v", "a", "c", None)]
    votes = votes_of(pair_answers(rows))
    assert (votes.count.tolist(), votes.count_same.tolist(), votes.ballot.tolist()) == ([3], [2], [0, 0, 1])


def test_a_group_weighs_as_many_decisions_as_it_took():
    votes = votes_of(groupings([("w", "1", item, "x") for item in "abcde"]))
    assert votes.share.sum() == pytest.approx(4)


def test_a_selection_drops_pairs_with_no_vote_left():
    votes = votes_of(pair_answers([("v", "a", "b", True), ("w", "b", "c", False)]))
    kept = votes[votes.worker == 1]
    assert (listed(kept), len(kept.pairs)) == ([(1, 1, 2, False)], 1)


def test_an_unknown_item_is_named():
    with pytest.raises(InputError, match="'z'"):
        Votes.from_frame(pair_answers([("w", "a", "z", True)]), pl.Series(["a", "b"]))


def test_a_hit_too_large_to_pair_up_is_refused():
    with pytest.raises(InputError, match="largest HIT has 30,000 items"):
        votes_of(groupings([("w", "1", str(item), "x") for item in range(30_000)]))
