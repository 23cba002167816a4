import numpy as np

from labeling.maths.arrays import Pairs
from labeling.maths.groups import pairs_within
from learning.maths.candidates import INDEXED_COPIES
from learning.maths.evidence import pair_evidence
from tests.learning.maths.tables import items_of, listed, persons


def test_candidates_hold_the_true_matches_in_a_few_pairs_for_each_record():
    items, truth = persons(3000, seed=11)
    candidates = pair_evidence(items).pairs
    assert (candidates.find(*pairs_within(truth)) >= 0).mean() > 0.995
    assert len(candidates) < 5 * len(items)


def test_rare_matches_are_found_and_come_first():
    items, truth = persons(2000, duplicates=0.005, faults=0.15, seed=12)
    evidence = pair_evidence(items)
    likeliest = evidence.pairs[np.argsort(-evidence.prior)[:20]]
    assert set(listed(Pairs.of(*pairs_within(truth)))) <= set(listed(likeliest))


def test_candidates_stay_inside_their_block():
    items = items_of({"name": ["John Smith"] * 4}, block=["x", "y", "x", "y"])
    assert listed(pair_evidence(items).pairs) == [(0, 2), (1, 3)]


def test_look_alikes_in_the_own_source_do_not_hide_the_other_source():
    names = [f"Acme steel bolt hex head {size} mm" for size in range(30)] + ["ACME bolts"]
    pairs = pair_evidence(items_of({"name": names}, source=["shop"] * 30 + ["maker"])).pairs
    assert (pairs.find(np.arange(30), 30) >= 0).all()


def test_many_copies_cost_few_pairs_and_still_find_their_variant():
    items = items_of({"name": ["Northwind Traders Ltd"] * 1000 + ["Northwind Trading Ltd"] * 1000})
    pairs = pair_evidence(items).pairs
    assert len(pairs) <= 2 * INDEXED_COPIES * len(items)
    across = pairs[(pairs.left < 1000) & (pairs.right >= 1000)]
    assert len(np.union1d(across.left, across.right)) == len(items)
