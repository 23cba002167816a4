import numpy as np
import pytest

from aggregation.maths.metrics import pairwise
from aggregation.maths.pairs.votes import Votes
from labeling.maths.arrays import Pairs
from labeling.maths.groups import pairs_within
from learning.engine.workflow import Workflow
from learning.maths.evidence import pair_evidence
from tests.learning.maths.tables import persons, true_votes


@pytest.fixture(scope="module")
def tables():
    return persons(1500, seed=31), persons(1500, seed=32)


def f1(model, items, truth):
    return pairwise(truth, Workflow.applying(model, items).entities.labels).f1


def test_labels_teach_what_counts_as_the_same_in_another_table():
    def by_household(items):
        home = items.content.select("surname", "street").to_struct()
        return home.rank("dense").to_numpy().astype(int)

    items, unseen = (persons(1500, duplicates=0, seed=seed)[0] for seed in (1, 2))
    evidence = pair_evidence(items)
    likeliest = evidence.pairs[np.sort(np.argsort(-evidence.prior)[:600:3])]
    trained = Workflow(items, true_votes(items, by_household(items), likeliest)).train()
    assert f1(Workflow(items, Votes.none(len(items))).train(), unseen, by_household(unseen)) < 0.3
    assert f1(trained, unseen, by_household(unseen)) > 0.95


def test_a_list_of_known_matches_does_not_teach_that_households_match(tables):
    (items, truth), unseen = tables
    labelled = Pairs.of(*pairs_within(truth))[::3] | Pairs.of(np.arange(100), np.arange(100, 200))
    assert f1(Workflow(items, true_votes(items, truth, labelled)).train(), *unseen) > 0.96


def test_one_match_in_41_labels_gives_a_working_model_and_a_plain_message(tables):
    (items, truth), unseen = tables
    candidates = pair_evidence(items).pairs
    same = truth[candidates.left] == truth[candidates.right]
    model = Workflow(items, true_votes(items, truth, candidates[same][:1] | candidates[~same][:40])).train()
    assert model.notes == (
        "Labelled pairs that the model learnt from: 41. Matches among them: 1.",
        "These are too few matches to learn much from, so it leans on general rules of similarity.",
    )
    assert f1(model, *unseen) > 0.95


def test_with_no_labels_the_model_says_so_and_scores_as_the_evidence_does(tables):
    items = tables[0][0]
    model = Workflow(items, Votes.none(len(items))).train()
    assert model.notes == ("No pairs were labelled, so the model goes by general rules of similarity alone.",)
    np.testing.assert_allclose(model.evidence(items).prior, pair_evidence(items).prior, atol=1e-5)
