import numpy as np
import pytest

from aggregation.maths.pairs import lesson
from aggregation.maths.pairs.lesson import Lesson


@pytest.mark.parametrize("pairs", [1, 40])
def test_a_wide_table_is_fitted_in_as_few_directions_as_it_has_answers_and_learns_the_same(monkeypatch, pairs):
    rng, width, sizes = np.random.default_rng(0), 400, set()
    before = Lesson(np.zeros(width), np.full(width + 1, 0.1), np.zeros(width + 1), np.eye(width + 1))
    answers = rng.normal(size=(pairs, width)), rng.normal(size=pairs), rng.integers(0, 2, pairs), np.ones(pairs)
    solve = np.linalg.solve

    with monkeypatch.context() as patch:
        patch.setattr(np.linalg, "solve", lambda matrix, side: sizes.add(len(side)) or solve(matrix, side))
        reduced = before.taught(*answers)
    monkeypatch.setattr(lesson, "WIDE", 1000)
    whole = before.taught(*answers)

    assert sizes == {pairs + 1}
    assert np.allclose(reduced.shift, whole.shift, atol=2e-3)
    assert np.allclose(reduced.covariance, whole.covariance, atol=2e-3)
