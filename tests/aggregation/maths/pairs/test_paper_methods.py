import numpy as np
import polars as pl
import pytest

from aggregation.maths.metrics import pair_score
from aggregation.maths.pairs.dawid_skene import dawid_skene
from aggregation.maths.pairs.majority import majority
from aggregation.maths.pairs.mutual_dependency import mutual_dependency
from aggregation.maths.pairs.similarity import similarity
from aggregation.maths.pairs.votes import Votes, item_ids_of

METHODS = [majority, similarity, mutual_dependency, dawid_skene]
CROWD = ["good1", "good2", "good3", "good4", "lumper1", "lumper2", "spammer1", "spammer2", "splitter1", "splitter2"]


def votes_of(rows):
    answers = pl.DataFrame(rows, schema=["worker", "left", "right", "same"], orient="row")
    return Votes.from_frame(answers, item_ids_of(answers))


def mixed_rows(rename=str):
    """Six of the ten workers vote on each of 600 pairs, a fifth of which match."""
    random = np.random.default_rng(0)
    truth, rows = random.random(600) < 0.2, []
    for number, same in enumerate(truth):
        for worker in random.permutation(CROWD)[:6]:
            says = {"good": same != (random.random() < 0.05), "lumper": True, "spammer": random.random() < 0.5}
            rows.append((rename(worker), f"{number:03}a", f"{number:03}b", bool(says.get(worker[:-1], False))))
    return rows, truth


def test_a_worker_who_repeats_a_vote_still_has_one():
    rows = [("ann", "a", "b", True)] * 3 + [("ann", "b", "a", False), ("bob", "a", "b", False), ("cy", "a", "b", False)]
    result = majority(votes_of(rows))
    assert result.probability == pytest.approx([1 / 3])
    assert result.same.tolist() == [False]


@pytest.mark.parametrize("method", METHODS)
def test_a_tie_is_different(method):
    assert method(votes_of([("ann", "a", "b", True), ("bob", "a", "b", False)])).same.tolist() == [False]


@pytest.mark.parametrize("method", [similarity, mutual_dependency, dawid_skene])
def test_spammers_lumpers_and_splitters_count_for_little(method):
    rows, truth = mixed_rows()
    votes = votes_of(rows)
    result = method(votes)
    assert result.worker_weight[4:].max() < result.worker_weight[:4].min() / 3
    assert result.worker_quality[4:].max() < result.worker_quality[:4].min()
    assert pair_score(truth, result.same).f1 > pair_score(truth, majority(votes).same).f1 + 0.1


def test_mutual_dependency_does_not_sink_to_a_half_when_run_to_convergence():
    result = mutual_dependency(votes_of(mixed_rows()[0]), tolerance=1e-9, max_iterations=500)
    assert (result.converged, result.tolerance) == (True, 1e-9)
    assert result.worker_quality[:4].min() > 0.85
    assert result.worker_quality[4:] == pytest.approx(0.5, abs=0.07)


def test_similarity_weights_sum_to_one_and_do_not_reward_doing_more():
    rows = [row for row in mixed_rows()[0] if row[0] != "good1" or row[1] < "200"]
    weight = similarity(votes_of(rows)).worker_weight
    assert weight.sum() == pytest.approx(1)
    assert weight[0] == pytest.approx(weight[1:4].mean(), rel=0.3)


def test_dawid_skene_equals_the_textbook_steps_when_both_run_to_convergence():
    votes = votes_of([row for row in mixed_rows()[0] if row[0].startswith(("good", "spammer"))])
    said = np.zeros((len(votes.pairs), votes.n_workers, 2))
    np.add.at(said, (votes.pair, votes.worker, votes.same.astype(int)), 1)
    posterior = said.sum(axis=1) / said.sum(axis=(1, 2))[:, None]
    for _ in range(300):
        confusion = np.einsum("pt,pws->wts", posterior, said)
        confusion /= confusion.sum(axis=2, keepdims=True)
        posterior = posterior.mean(axis=0) * np.exp(np.einsum("pws,wts->pt", said, np.log(confusion)))
        posterior /= posterior.sum(axis=1, keepdims=True)
    result = dawid_skene(votes, tolerance=1e-10, max_iterations=1000)
    assert result.converged
    assert result.probability == pytest.approx(posterior[:, 1], abs=1e-4)


def test_dawid_skene_says_when_it_stopped_early():
    result = dawid_skene(votes_of(mixed_rows()[0]), max_iterations=2)
    assert (result.converged, result.iterations) == (False, 2)
    assert result.notes == ("The estimates were still moving a little after 2 steps.",)


@pytest.mark.parametrize("method", METHODS)
def test_row_order_and_worker_names_change_nothing(method):
    plain = method(votes_of(mixed_rows()[0]))
    renamed = method(votes_of(mixed_rows(rename=lambda name: name[::-1])[0][::-1]))
    assert renamed.same.tolist() == plain.same.tolist()
    assert renamed.probability == pytest.approx(plain.probability)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    ("rows", "same", "note"),
    [
        ([("ann", "a", "b", True), ("ann", "a", "c", False)], [True, False], "No pair was judged by two"),
        ([("ann", "a", "b", True), ("bob", "a", "b", True)], [True], "agreed on every pair"),
        ([("ann", "a", "b", False), ("bob", "a", "b", False)], [False], "No worker found a match"),
        ([("ann", "a", "b", None)], [], "No two items have been compared"),
    ],
)
def test_degenerate_votes_give_finite_numbers_and_an_explanation(method, rows, same, note):
    result = method(votes_of(rows))
    assert result.same.tolist() == same
    assert np.isfinite([*result.probability, *result.worker_quality, *result.worker_weight]).all()
    assert note in " ".join(result.notes)
