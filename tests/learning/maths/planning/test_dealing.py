from itertools import product

import numpy as np
import pytest
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from labeling.errors import InputError
from learning.maths.planning.dealing import hit_count, random_hits


def times_shown(hits):
    """Items by items: in how many HITs both are."""
    hits = np.array(hits)
    member = sparse.csr_array((np.ones(hits.size), (np.arange(hits.size) // hits.shape[1], hits.ravel())))
    return member.T @ member


@pytest.mark.parametrize(("size", "per_item"), list(product([2, 3, 10], [1, 2, 5])))
def test_every_item_is_in_v_hits_of_distinct_items_for_any_block_size(size, per_item):
    for n_items in [*range(2, 24), 101, 1501]:
        hits = random_hits(n_items, size, per_item, seed=n_items)
        shown = min(size, n_items)
        assert len(hits) == hit_count(n_items, size, per_item) == -(-n_items * per_item // shown)
        assert {len(hit) for hit in hits} == {len(set(hit)) for hit in hits} == {shown}
        assert set(np.bincount(np.concatenate(hits), minlength=n_items)) <= {per_item, per_item + 1}
        if per_item > 1:
            assert connected_components(times_shown(hits))[0] == 1


def test_pairs_are_covered_more_evenly_than_by_chance():
    # 675 places for 435 pairs; dealing at random leaves about a seventh of them out.
    times = times_shown(random_hits(30, 10, 5, seed=0)).toarray()[np.triu_indices(30, 1)]
    assert times.max() == 3
    assert np.mean(times == 0) < 0.07


def test_no_pair_is_shown_twice_where_there_is_room():
    assert sparse.triu(times_shown(random_hits(400, 10, 5, seed=0)), 1).max() == 1


def test_the_seed_decides_the_hits():
    assert np.array_equal(random_hits(50, 10, 3, seed=1), random_hits(50, 10, 3, seed=1))
    assert not np.array_equal(random_hits(50, 10, 3, seed=1), random_hits(50, 10, 3, seed=2))


@pytest.mark.parametrize("n_items", [0, 1])
def test_a_block_with_no_pair_gets_no_hit(n_items):
    assert random_hits(n_items, 10, 5) == []


@pytest.mark.parametrize(("size", "per_item", "message"), [(1, 5, "at least 2 items"), (10, 0, "at least 1 HIT")])
def test_impossible_settings_are_refused(size, per_item, message):
    with pytest.raises(InputError, match=message):
        random_hits(20, size, per_item)
