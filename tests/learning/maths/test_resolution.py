import numpy as np
import pytest

from aggregation.maths.entities import partition
from aggregation.maths.entities.constraints import Constraints
from aggregation.maths.pairs.methods import PAIR_METHODS
from aggregation.maths.pairs.votes import Votes
from labeling.errors import InputError
from labeling.maths.arrays import Pairs
from learning.maths.resolution import resolve_votes
from tests.worlds import evidence_for, items_of, pair_answers


def resolved(items, verdicts, **options):
    """Three workers' votes. A verdict is how many of them say "same"."""
    rows = [(str(w), f"{a:05}", f"{b:05}", w < yes) for (a, b), yes in verdicts.items() for w in range(3)]
    return resolve_votes(items, Votes.from_frame(pair_answers(rows), items.ids), **options)


@pytest.mark.parametrize("method", PAIR_METHODS)
def test_a_false_link_that_all_vote_for_does_not_fuse_groups_judged_different(method):
    verdicts = {(a, b): 3 * (a // 3 == b // 3) for a in range(6) for b in range(a + 1, 6)} | {(2, 3): 3, (6, 7): 3}
    assert resolved(items_of(8), verdicts, method=method).entities.labels.tolist() == [0, 0, 0, 1, 1, 1, 2, 2]


@pytest.mark.parametrize("method", PAIR_METHODS)
def test_decisions_bind_the_pairs_as_well_as_the_entities(method):
    constraints = Constraints(same=Pairs.of([2], [3]), different=Pairs.of([0], [1]))
    found = resolved(items_of(4), {(0, 1): 3, (2, 3): 0}, method=method, constraints=constraints)
    assert (found.consensus.same.tolist(), found.consensus.probability.tolist()) == ([False, True], [0, 1])
    assert found.entities.labels.tolist() == [0, 1, 2, 2]
    assert len(found.doubts) == 0


def test_items_of_different_blocks_never_match():
    found = resolved(items_of(4, blocks=list("aabc")), {(0, 1): 3, (2, 3): 3})
    assert (found.entities.labels.tolist(), found.consensus.same.tolist()) == ([0, 0, 1, 2], [True, False])


def test_a_pair_not_asked_about_is_not_taken_as_different():
    assert resolved(items_of(5), {(0, 1): 3, (1, 2): 3, (3, 4): 0}).entities.labels.tolist() == [0, 0, 0, 1, 2]


def test_the_contested_pair_heads_the_review_queue():
    doubts = resolved(items_of(60), {(n, n + 1): 3 * (n % 4 == 0) for n in range(0, 60, 2)} | {(4, 5): 2}).doubts
    assert {doubts.one[0], doubts.other[0]} == {4, 5}


@pytest.mark.parametrize("count", [0, 1])
def test_fewer_than_two_items_are_explained(count):
    found = resolve_votes(items_of(count), Votes.none(count))
    assert found.entities.count == count
    assert "nothing to compare" in found.notes[-1]


def test_the_shortcut_for_large_graphs_changes_confidence_very_little(monkeypatch):
    items, evidence = items_of(900), evidence_for(np.arange(900) // 3)
    full = resolve_votes(items, Votes.none(900), evidence=evidence).entities
    monkeypatch.setattr(partition, "LARGE_GRAPH", 0)
    short = resolve_votes(items, Votes.none(900), evidence=evidence).entities
    assert short.labels.tolist() == full.labels.tolist()
    assert 0 < np.abs(short.confidence - full.confidence).mean() < 0.005


def test_an_unknown_method_lists_the_known():
    with pytest.raises(InputError, match="auto, majority"):
        resolve_votes(items_of(2), Votes.none(2), method="best")
