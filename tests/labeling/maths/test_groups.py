import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from labeling.maths.groups import components, distinct_codes, paired_off, rank_within, sharing, stable_order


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


@pytest.mark.parametrize("edges", [0, 300, 600, 3000])
def test_components_are_those_that_scipy_finds(edges):
    one, other = np.random.default_rng(edges).integers(1000, size=(2, edges))
    graph = csr_array((np.ones(edges), (one, other)), shape=(1000, 1000))

    assert components(1000, one, other).tolist() == connected_components(graph, directed=False)[1].tolist()


def test_codes_too_large_to_share_a_number_with_their_places_are_still_ordered():
    assert stable_order(np.array([2**62, 3, 2**61, 3, 0])).tolist() == [4, 1, 3, 2, 0]


@pytest.mark.parametrize("shift", [0, 50])
def test_hashes_are_found_and_counted_however_many_begin_alike(shift):
    random = np.random.default_rng(0)
    among, hashes = (random.permutation(9000)[:5000].astype(np.uint64) << np.uint64(shift) for _ in range(2))
    place = {each: at for at, each in enumerate(among.tolist())}

    assert paired_off(hashes, among).tolist() == [place.get(each, -1) for each in hashes.tolist()]
    assert sharing(np.append(among, hashes), np.zeros(10_000, int))[5000:].tolist() == [
        1 + (each in place) for each in hashes.tolist()
    ]


@pytest.mark.parametrize(("size", "span"), [(0, 1), (1, 1), (2000, 3000), (2000, 10**6), (2000, 2**62)])
def test_distinct_codes_are_numpys_however_far_apart_they_lie(size, span):
    codes = np.random.default_rng(size).integers(span, size=size).repeat(2)

    np.testing.assert_equal(distinct_codes(codes), np.unique(codes, return_inverse=True))
