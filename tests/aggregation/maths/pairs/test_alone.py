import numpy as np
import polars as pl
import pytest

from aggregation.maths.metrics import pair_score
from aggregation.maths.pairs.auto import auto
from aggregation.maths.pairs.majority import majority
from tests.worlds import pair_answers, votes_of


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("rarer", [True, False])
def test_two_workers_who_disagree_give_no_verdict_for_the_rarer_class(seed, rarer):
    random = np.random.default_rng(seed)
    truth = (random.random(300) < 0.2) == rarer
    rows = [(w, f"{n:03}a", f"{n:03}b", same ^ (random.random() < 0.05)) for n, same in enumerate(truth) for w in "uv"]
    votes = votes_of(pair_answers(rows))

    split = votes.count_same == 1

    assert split.sum() > 15
    assert (auto(votes).same[split] == rarer).mean() < 0.1


def kin(seed, within, between):
    """Ten kinds of six in five families. Seven of 40 workers judge each pair of a family, and some other pairs."""
    random = np.random.default_rng(seed)
    kind = np.arange(60) // 6
    rows = []
    for left, right in zip(*np.triu_indices(60, 1), strict=True):
        related = kind[left] // 2 == kind[right] // 2
        if related or random.random() < 0.4:
            rate = within if kind[left] == kind[right] else between if related else 0.04
            rows += [(f"w{w}", f"{left:02}", f"{right:02}", random.random() < rate) for w in random.permutation(40)[:7]]
    votes = votes_of(pair_answers(rows))
    return votes, kind[votes.pairs.left] == kind[votes.pairs.right]


@pytest.mark.parametrize("seed", range(3))
def test_kinds_that_nearly_half_of_the_crowd_confuses_stay_apart(seed):
    votes, truth = kin(seed, within=0.9, between=0.45)

    assert pair_score(truth, majority(votes).same).f1 < 0.85
    assert pair_score(truth, auto(votes).same).f1 > 0.97


@pytest.mark.parametrize("seed", range(3))
def test_a_kind_that_only_half_of_the_crowd_sees_stays_together(seed):
    votes, truth = kin(seed, within=0.5, between=0.04)

    assert pair_score(truth, majority(votes).same).f1 < 0.75
    assert pair_score(truth, auto(votes).same).f1 > 0.9


def test_the_requester_outweighs_a_crowd():
    rows = [(f"w{n}", "a", other, other == "b") for n in range(9) for other in "bc"]
    answers = pair_answers([*rows, ("me", "a", "b", False), ("me", "a", "c", True)])

    assert auto(votes_of(answers)).same.tolist() == [True, False]
    assert auto(votes_of(answers.with_columns(trusted=pl.col("worker") == "me"))).same.tolist() == [False, True]
