import json

import numpy as np
import polars as pl
import pytest
from scipy import stats

from aggregation.maths.rankings import RANKING_METHODS, compare_with_gold, query_spearman
from aggregation.maths.rankings.intervals import holm, mean_interval, paired_p_value
from labeling.errors import InputError
from tests.aggregation.maths.rankings.answers import accuracy, ballots, simulated


def test_spearman_with_ties_equals_scipys():
    rng = np.random.default_rng(0)
    score, rank = rng.integers(0, 4, (2, 6, 9)).astype(float)
    query, candidate = np.indices(score.shape).reshape(2, -1).astype(str)
    rows = pl.DataFrame({"query": query, "candidate": candidate, "score": score.ravel(), "rank": rank.ravel()})
    expected = [stats.spearmanr(s, -r).statistic for s, r in zip(score, rank, strict=True)]
    assert query_spearman(rows, rows)["spearman"].to_list() == pytest.approx(expected)


def test_the_table_has_every_method_and_the_histogram_every_busy_worker():
    answers, gold, _ = simulated(5, queries=60)
    report = json.loads(json.dumps(compare_with_gold(answers, gold), allow_nan=False))
    expected = {method: accuracy(answers, gold, method) for method in RANKING_METHODS}
    assert {row["method"]: row["spearman"] for row in report["methods"]} == pytest.approx(expected)
    assert sum(report["histogram"]["counts"]) == sum(worker["answers"] >= 10 for worker in report["workers"]) > 5


def test_a_workers_accuracy_is_their_spearman_with_the_gold():
    report = compare_with_gold(ballots("abc", "cba", "bac"), ballots("abc"))
    assert [worker["accuracy"] for worker in report["workers"]] == [1, -1, 0.5]


def test_gold_for_other_queries_gives_an_explanation():
    report = compare_with_gold(ballots("abc"), ballots("abc", query="other"))
    assert report["methods"] == []
    assert "nothing is compared" in report["notes"][0]


def test_gold_that_contradicts_itself_is_refused():
    with pytest.raises(InputError, match="two different ranks"):
        compare_with_gold(ballots("ab"), ballots("ab", "ba"))


def test_intervals_and_tests_equal_scipys():
    values = np.random.default_rng(0).normal(0.05, 0.2, 40)
    test = stats.ttest_1samp(values, 0)
    assert mean_interval(values)[1:] == pytest.approx(test.confidence_interval())
    assert paired_p_value(values) == pytest.approx(test.pvalue)


def test_three_equal_differences_are_not_significant():
    assert paired_p_value(np.full(3, 0.2)) == 0.25


def test_holm_multiplies_the_smallest_p_value_most():
    assert holm(np.array([0.04, 0.01, 0.03, 0.6])) == pytest.approx([0.09, 0.04, 0.09, 0.6])


def test_gold_with_ties_says_what_a_flawless_order_scores():
    answers = pl.DataFrame({"worker": "w", "query": "q", "candidate": list("abcd"), "rank": [1.0, 2, 3, 4]})
    report = compare_with_gold(answers, answers.drop("worker").with_columns(rank=pl.Series([1.0, 2, 2, 2])))
    assert report["methods"][0]["spearman"] == pytest.approx(0.6**0.5)
    assert "a flawless order scores 0.775" in report["notes"][-1]
    assert "flawless" not in str(compare_with_gold(answers, answers.drop("worker"))["notes"])
