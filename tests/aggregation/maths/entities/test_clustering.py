from itertools import combinations

import numpy as np
import polars as pl
import pytest

from aggregation.maths.entities.canonical import canonical_items
from aggregation.maths.entities.clustering import Entities, partition_of
from aggregation.maths.entities.constraints import Constraints
from aggregation.maths.entities.links import DEFAULT_WEIGHTS, PRIOR_LIMITS, Links
from labeling.errors import ConflictError
from labeling.maths.arrays import Pairs
from tests.worlds import items_of


def cluster(count, scored, logit, constraints=None):
    ones, zeros = np.ones(len(scored), np.float32), np.zeros(len(scored), np.float32)
    links = Links(scored.left, scored.right, ones, logit.clip(*PRIOR_LIMITS).astype(np.float32), zeros, zeros)
    return Entities.of(partition_of(count, links, DEFAULT_WEIGHTS, constraints or Constraints()))


def pairs(*listed):
    return Pairs.of(*zip(*listed, strict=True))


def clustered(count, scores, **constraints):
    logit = np.array([scores[pair] for pair in sorted(scores)], float)
    return cluster(count, pairs(*scores), logit, constraints=Constraints(**constraints))


def clique(*members):
    return dict.fromkeys(combinations(members, 2), 4)


def test_one_false_link_does_not_fuse_two_groups_and_leaves_the_others_alone():
    scores = clique(0, 1, 2) | clique(3, 4, 5) | clique(6, 7) | {(0, 3): -4, (1, 4): -4}
    assert clustered(8, scores | {(2, 5): 9}).labels.tolist() == [0, 0, 0, 1, 1, 1, 2, 2]


def test_a_chain_of_weak_links_is_not_closed():
    assert np.bincount(clustered(50, {(n, n + 1): 1 for n in range(49)}).labels).max() == 2


def test_thousands_of_identical_records_make_one_entity():
    assert clustered(3000, {(hub, n): 8 for hub in range(8) for n in range(hub + 1, 3000)}).count == 1


def test_decisions_outrank_any_score_and_are_certain():
    entities = clustered(4, {(0, 1): 9, (2, 3): -9}, same=pairs((2, 3)), different=pairs((0, 1)))
    assert (entities.labels.tolist(), entities.confidence.tolist()) == ([0, 1, 2, 2], [1, 1, 1, 1])


def test_contradictory_decisions_are_refused():
    with pytest.raises(ConflictError, match="Undo one"):
        Constraints(same=pairs((0, 1), (1, 2)), different=pairs((0, 2)))


def test_a_source_with_no_duplicates_keeps_the_best_match_only():
    sources = Constraints().with_duplicate_free(items_of(3, sources=["a", "b", "b"]), ["b"]).sources
    assert clustered(3, {(0, 1): 3, (0, 2): 4, (1, 2): 2}, sources=sources).labels.tolist() == [0, 1, 0]


@pytest.mark.parametrize("seed", range(20))
def test_no_random_graph_breaks_a_constraint(seed):
    random = np.random.default_rng(seed)
    scored, apart = (Pairs.of(*random.integers(80, size=(2, count))) for count in (1500, 12))
    same = Pairs.of(np.arange(80, 90), random.choice(80, 10, replace=False))
    sources = np.where((random.random(90) < 0.3) & (np.arange(90) < 80), random.integers(4, size=90), -1)
    logit = random.normal(3, 2, len(scored))
    labels = cluster(90, scored, logit, constraints=Constraints(same, apart, sources)).labels
    assert (labels[same.left] == labels[same.right]).all()
    assert (labels[apart.left] != labels[apart.right]).all()
    assert len(set(zip(labels[sources >= 0], sources[sources >= 0], strict=True))) == (sources >= 0).sum()
    assert np.bincount(labels).max() > 5


def test_confidence_is_the_chance_of_the_link():
    entities = clustered(4, {(0, 1): np.log(9), (2, 3): -np.log(3)})
    assert entities.entity_confidence == pytest.approx([0.9, 0.75, 0.75], abs=1e-3)


def test_no_candidates_is_an_empty_result_with_an_explanation():
    entities = cluster(3, Pairs.of(), np.zeros(0))
    assert entities.labels.tolist() == [0, 1, 2]
    assert "No pair of items looked alike" in entities.notes[0]


def test_the_canonical_record_is_the_fullest_of_the_commonest():
    content = pl.DataFrame({"name": ["Ann Lee", "A. Lee", "A. Lee", "Bo"], "phone": ["", "", "555", ""]})
    labels = np.array([0, 0, 0, 1])
    assert canonical_items(content, labels).tolist() == [2, 3]


@pytest.mark.parametrize("strangers", [1, 2, 5, 9])
def test_ties_fall_the_same_way_whatever_other_items_there_are(strangers):
    def groups(before):
        chain = {(before + item, before + item + 1): 1 for item in range(12)}
        labels = clustered(before + 13, clique(*range(before)) | chain).labels[before:]
        return (labels - labels[0]).tolist()

    assert len(set(groups(0))) > 3
    assert groups(strangers) == groups(0)
