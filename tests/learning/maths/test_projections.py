from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from scipy.linalg import eigh, subspace_angles
from sklearn.base import clone
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics.pairwise import cosine_similarity
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

from aggregation.maths.metrics import auc, pairwise
from aggregation.maths.pairs.votes import Votes
from labeling.errors import InputError
from labeling.maths.items import Items
from learning.engine.workflow import Workflow
from learning.maths.model import load_model
from learning.maths.projections import training
from learning.maths.projections.solver import solve_projection
from learning.maths.projections.transformer import MultiLaplacian
from tests.learning.maths.pages.namesakes import auc_of, items_of, pages, truth_of, votes_on

METHODS = list(training.PROJECTION_TRAINERS)
TRAIN, UNSEEN = pages(each=16, two_lives=True), pages(seed=1, two_lives=True)


@pytest.mark.parametrize("by_degree", [False, True])
def test_the_solution_spans_what_the_eigenproblem_over_all_features_gives(by_degree):
    random = np.random.default_rng(0)
    vectors = random.normal(size=(30, 8))
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    links = np.triu(random.random((30, 30)) < 0.2, 1) * 1.0
    links = (links + links.T) * 30 / (2 * links.sum())
    degree = np.diag(links.sum(axis=1))
    constraint = degree + np.eye(30) if by_degree else np.eye(30)
    expected = eigh(vectors.T @ (degree - links) @ vectors + 0.1 * np.eye(8), vectors.T @ constraint @ vectors)[1][
        :, :3
    ]
    found = vectors.T @ solve_projection(vectors @ vectors.T, links, by_degree=by_degree, dimensions=3)
    assert subspace_angles(found, expected).max() < 1e-6


@pytest.mark.parametrize("method", METHODS)
def test_a_saved_projection_learns_from_the_votes_and_not_from_shuffled_ones(method):
    items, votes = items_of(TRAIN), votes_on(TRAIN)
    shuffled = replace(votes, same=np.random.default_rng(0).permutation(votes.same))
    real, control = (load_model(Workflow(items, given).train(method).to_bytes()) for given in (votes, shuffled))
    assert auc_of(real, UNSEEN) > auc_of(control, UNSEEN) + 0.05


def test_mutual_dependency_beats_equal_weights_on_a_hard_crowd():
    items, votes = items_of(TRAIN), votes_on(TRAIN, hard=True)
    mut, uni = (auc_of(Workflow(items, votes).train(f"multilap-{name}"), UNSEEN) for name in ("mut", "uni"))
    assert mut > uni


def test_an_unseen_block_gets_the_pooled_projection():
    model = Workflow(items_of(TRAIN), votes_on(TRAIN)).train("multilap-mut")
    assert sorted(model.scorer.own) == ["Ada Quill", "Ben Marsh"]
    assert auc_of(model, pages(["Cy Thorne"], seed=2)) > 0.85


def test_the_caps_bound_what_a_model_learns_from(monkeypatch):
    monkeypatch.setattr(training, "MOST_LABELLED", 20)
    monkeypatch.setattr(training, "LABELLED_IN_ALL", 30)
    scorer = Workflow(items_of(TRAIN), votes_on(TRAIN)).train("lpp").scorer
    assert [each.coefficients.shape for each in (scorer.pooled, *scorer.own.values())] == [(20, 10)] * 2


def test_a_large_table_of_small_entities_is_resolved_and_blank_rows_stay_apart():
    names = [f"firm{n // 2} road{n // 2} town{n // 40} note{n}" for n in range(396)] + [""] * 4
    items = Items.from_frame(pl.DataFrame({"id": [f"{n:03}" for n in range(400)], "name": names}), ["name"])
    rows = [("ann", f"{n:03}", f"{n + 1:03}", n % 2 == 0) for n in range(395)]
    votes = Votes.from_frame(pl.DataFrame(rows, schema=["worker", "left", "right", "same"], orient="row"), items.ids)
    labels = Workflow.applying(Workflow(items, votes).train("multilap-mut"), items).entities.labels
    assert pairwise(np.arange(396) // 2, labels[:396]).f1 > 0.9
    assert len(set(labels[396:])) == 4


@pytest.mark.parametrize("method", METHODS)
def test_a_projection_with_no_votes_still_scores(method):
    model = load_model(Workflow(items_of(TRAIN), Votes.none(TRAIN.height)).train(method).to_bytes())
    assert auc_of(model, pages(seed=2)) > 0.85


@pytest.mark.parametrize("count", [0, 1])
def test_too_few_items_give_no_pairs(count):
    model = Workflow(items_of(TRAIN), votes_on(TRAIN)).train("lpp")
    assert Workflow.applying(model, items_of(UNSEEN.head(count))).entities.labels.tolist() == [0] * count


def test_multi_laplacian_passes_scikit_learns_own_checks():
    results = check_estimator(MultiLaplacian(), on_fail=None, on_skip=None)
    assert [result["check_name"] for result in results if result["status"] == "failed"] == []


def test_multi_laplacian_works_in_a_pipeline_with_a_column_for_each_worker():
    train, unseen = (frame.filter(name="Ada Quill") for frame in (TRAIN, UNSEEN))
    truth, random = truth_of(train), np.random.default_rng(0)
    partly = np.where(random.random((3, len(truth))) < 0.7, truth, np.nan)
    groups = np.column_stack([*partly, random.integers(3, size=len(truth)), np.zeros(len(truth))])
    pipeline = clone(make_pipeline(TfidfVectorizer(), MultiLaplacian(n_components=3)))
    latent = pipeline.fit(train["text"], groups).transform(unseen["text"])
    upper, truth = np.triu_indices(unseen.height, 1), truth_of(unseen)
    assert latent.shape == (unseen.height, 3)
    assert auc((truth[:, None] == truth)[upper], cosine_similarity(latent)[upper]) > 0.95


@pytest.mark.parametrize(
    ("options", "labels", "message"),
    [
        ({"weighting": "best"}, [1, 1, 2], "no weighting 'best'"),
        ({}, [1, 1], "each of the 3 rows"),
        ({}, [1, None, -1], "nothing to learn"),
    ],
)
def test_the_transformer_refuses_what_it_cannot_use(options, labels, message):
    with pytest.raises(InputError, match=message):
        MultiLaplacian(**options).fit(np.eye(3), labels)
