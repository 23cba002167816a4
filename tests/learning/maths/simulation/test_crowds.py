from collections import Counter

import numpy as np
import polars as pl
import pytest

from benchmarks.page_crowd import PageCrowd, answer_hits
from labeling.maths.items import Items
from learning.maths.simulation.crowds import BudgetCrowd

TRUTH = np.arange(2000) // 4
ITEMS = Items.from_frame(
    pl.DataFrame({"id": [f"{n:04}" for n in range(2000)], "name": [f"e{n // 4} only{n}" for n in range(2000)]}),
    ["name"],
)


def test_the_hard_crowd_has_two_workers_of_each_bad_kind():
    crowd = PageCrowd(TRUTH, hard=True)
    assert Counter(crowd.kinds) == {"honest": 9, "spammer": 2, "lumper": 2, "splitter": 2}
    assert len(set(crowd.answer(crowd.kinds.index("lumper"), np.arange(10)))) == 1
    assert len(set(crowd.answer(crowd.kinds.index("splitter"), np.arange(10)))) == 10


def test_page_workers_err_at_the_stated_rates():
    blocks = TRUTH // 10
    crowd = PageCrowd(TRUTH, blocks=blocks, n_workers=1000)
    assert crowd.error_rates.mean() == pytest.approx(2 / 6.5, abs=0.02)
    assert crowd.misleads.mean() == pytest.approx(0.15, abs=0.02)
    assert np.array_equal(crowd.decoy != TRUTH, crowd.misleads)
    assert np.array_equal(crowd.decoy // 10, blocks)


def test_a_misleading_page_draws_the_same_wrong_answer_seven_times_in_ten():
    crowd = PageCrowd(TRUTH)
    crowd.error_rates[:] = 0
    page = np.flatnonzero(crowd.misleads)[0]
    other = np.flatnonzero((crowd.decoy[page] == TRUTH) & ~crowd.misleads)[0]
    joined = [len(set(crowd.answer(turn % 15, np.array([page, other])))) == 1 for turn in range(1000)]
    assert np.mean(joined) == pytest.approx(0.7, abs=0.04)


def test_budget_workers_share_each_pairs_evidence_whatever_else_is_shown():
    crowd = BudgetCrowd(ITEMS, TRUTH)
    assert Counter(crowd.kinds) == {"honest": 28, "spammer": 4, "lumper": 4, "splitter": 4}
    assert crowd.evidence(np.array([3, 9]))[0, 1] == crowd.evidence(np.array([9, 50, 3]))[0, 2]
    unrelated = crowd.evidence(np.arange(0, 400, 4))[np.triu_indices(100, 1)]
    assert (unrelated.mean(), unrelated.std()) == pytest.approx((-1.2 - 0.75, 0.35), abs=0.02)


def test_each_hit_is_answered_by_r_different_workers_named_as_simulated():
    answers = answer_hits(PageCrowd(TRUTH), [np.arange(5), np.arange(5, 10)], ITEMS.ids, workers_per_hit=3)
    assert answers.group_by("hit").agg(pl.col("worker").n_unique(), pl.len()).sort("hit").rows() == [
        ("0", 3, 15),
        ("1", 3, 15),
    ]
    assert answers["worker"].str.starts_with("simulated-").all()
