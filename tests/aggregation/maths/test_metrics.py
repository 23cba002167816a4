import numpy as np
import pytest
from sklearn import metrics as oracle

from aggregation.maths.metrics import (
    Score,
    auc,
    b_cubed,
    b_cubed_on_pairs,
    pair_score,
    pairwise,
    precision_recall_curve,
)
from labeling.maths.arrays import Pairs


def test_a_worked_example():
    truth, found = list("aaabb"), [1, 1, 2, 2, 2]
    assert pairwise(truth, found) == Score(precision=2 / 4, recall=2 / 4)
    assert b_cubed(truth, found).precision == pytest.approx((1 + 1 + 1 / 3 + 2 / 3 + 2 / 3) / 5)
    assert b_cubed(truth, found).recall == pytest.approx((2 / 3 + 2 / 3 + 1 / 3 + 1 + 1) / 5)


def test_scores_from_labels_equal_scores_from_all_pairs():
    truth, found = np.random.default_rng(0).integers([[5], [8]], size=(2, 40))
    pairs = Pairs(*np.triu_indices(40, 1))
    same, together = truth[pairs.left] == truth[pairs.right], found[pairs.left] == found[pairs.right]
    assert pairwise(truth, found) == pair_score(same, together)
    assert pairwise(truth, found).f1 == pytest.approx(oracle.f1_score(same, together))
    assert b_cubed_on_pairs(pairs, same, together).f1 == pytest.approx(b_cubed(truth, found).f1)


def test_auc_and_the_curve_agree_with_scikit_learn_on_tied_scores():
    random = np.random.default_rng(0)
    truth = random.random(500) < 0.3
    scores = (random.normal(size=500) + truth).round(1)
    assert auc(truth, scores) == pytest.approx(oracle.roc_auc_score(truth, scores))
    precision, recall, _ = oracle.precision_recall_curve(truth, scores)
    curve = precision_recall_curve(truth, scores, points=10)
    assert len(curve) == 10
    assert curve[-1][0] == 1
    assert set(curve) <= set(zip(recall, precision, strict=True))


def test_figures_with_nothing_to_measure_are_finite_or_none():
    no_match = np.zeros(3, bool)
    assert auc(no_match, np.arange(3.0)) is None
    assert precision_recall_curve(no_match, np.arange(3.0)) == []
    assert pairwise([1, 2], [1, 2]).f1 == b_cubed([], []).f1 == 1
    assert pairwise([1, 1], [1, 2]).f1 == 0
