from collections import Counter

import numpy as np
import polars as pl

from benchmarks.ranking_world import RankingWorld, simulate_rankings
from learning.maths.simulation.rankings import RankingCrowd


def test_a_quarter_of_the_crowd_is_bad():
    assert Counter(RankingCrowd.mixed(100).habit) == {"attentive": 75, "random": 12, "top-to-bottom": 9, "reversed": 4}


def test_each_habit_answers_a_clear_question_in_its_own_way():
    crowd = RankingCrowd.mixed(3, bad={"top-to-bottom": 1 / 3, "reversed": 1 / 3})
    ranks, _ = crowd.answer(np.arange(3), np.tile([0.0, 50, -50], (3, 1)), np.random.default_rng(0))
    assert dict(zip(crowd.habit, ranks.tolist(), strict=True)) == {
        "attentive": [2, 1, 3],
        "reversed": [2, 3, 1],
        "top-to-bottom": [1, 2, 3],
    }


def test_in_two_steps_everyone_drags_from_the_same_order():
    answers = simulate_rankings(RankingWorld.random(4, 10), RankingCrowd.mixed(20), 5, step="order")
    assert answers.group_by("step", "query").agg(pl.col("worker").n_unique())["worker"].to_list() == [5] * 8
    assert answers.filter(step="order").n_unique(["query", "candidate", "shown"]) == 40
