import numpy as np
import pytest

from labeling.maths.groups import rank_within, stable_order


@pytest.mark.parametrize("size", [0, 1, 2000])
def test_ranks_put_the_highest_first_and_the_earlier_row_in_a_tie(size):
    random = np.random.default_rng(size)
    groups, scores = random.integers(40, size=size), random.choice([-np.inf, -1.5, -0.0, 0.0, 2.0], size)

    ranks = rank_within(groups, scores)

    rows = np.arange(size)
    ahead = (scores > scores[:, None]) | ((scores == scores[:, None]) & (rows < rows[:, None]))
    assert ranks.tolist() == (ahead & (groups == groups[:, None])).sum(axis=1).tolist()


def test_equal_codes_keep_their_order():
    assert stable_order(np.array([2**31 - 1, 3, 0, 3, 0])).tolist() == [2, 4, 1, 3, 0]
