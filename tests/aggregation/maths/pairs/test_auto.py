import numpy as np
import polars as pl
import pytest
from scipy.special import expit

from aggregation.maths.metrics import b_cubed, pair_score, pairwise
from aggregation.maths.pairs.auto import auto, fit_votes
from aggregation.maths.pairs.majority import majority
from aggregation.maths.pairs.votes import Votes
from benchmarks.page_crowd import PageCrowd, answer_hits
from labeling.maths.arrays import Pairs
from learning.maths.planning.dealing import random_hits
from tests.worlds import evidence_for, groupings, items_of, pair_answers, votes_of

TRUTH = np.arange(600) // 3
SAYS_SAME = {"lumper": (1, 1), "splitter": (0, 0), "spammer": (0.5, 0.5)} | {f"honest{n}": (0.8, 0.1) for n in range(5)}


def mixed_answers(pairs, seed=0):
    """Three votes on each pair, from five honest workers and three useless ones."""
    random, names = np.random.default_rng(seed), list(SAYS_SAME)
    return pair_answers(
        [
            (
                str(name),
                f"{left:05}",
                f"{right:05}",
                random.random() < SAYS_SAME[name][int(TRUTH[left] != TRUTH[right])],
            )
            for left, right in zip(pairs.left, pairs.right, strict=True)
            for name in random.choice(names, 3, replace=False)
        ]
    )


@pytest.fixture(scope="module")
def world():
    evidence = evidence_for(TRUTH, noise=3)
    answers = mixed_answers(evidence.pairs)
    return answers, votes_of(answers), evidence, TRUTH[evidence.pairs.left] == TRUTH[evidence.pairs.right]


def test_votes_alone_beat_majority_and_content_adds_to_them(world):
    _, votes, evidence, truth = world
    plain, alone, helped = (
        pair_score(truth, found.same).f1
        for found in (majority(votes), auto(votes), fit_votes(votes, evidence).consensus)
    )
    assert plain + 0.15 < alone < helped
    assert helped > 0.95


def test_lumpers_splitters_and_spammers_score_a_half_and_count_for_little(world):
    votes = world[1]
    consensus, honest = auto(votes), votes.worker_names.str.starts_with("honest").to_numpy()
    assert consensus.worker_quality[~honest] == pytest.approx(0.5, abs=0.05)
    assert consensus.worker_quality[honest].min() > 0.65
    assert consensus.worker_weight[~honest].max() < consensus.worker_weight[honest].min() / 2


def test_the_errors_expected_are_near_the_errors_made(world):
    _, votes, _, truth = world
    consensus = auto(votes)
    expected = np.minimum(consensus.probability, 1 - consensus.probability).sum()
    assert 0.5 < expected / (consensus.same != truth).sum() < 2
    assert (consensus.same == (consensus.probability > 0.5)).all()


def test_row_order_and_worker_names_change_nothing(world):
    answers, votes, _, _ = world
    renamed = answers.sample(fraction=1, shuffle=True, seed=1).with_columns(pl.col("worker").str.reverse())
    assert auto(votes_of(renamed)).probability.tolist() == auto(votes).probability.tolist()


def test_quality_ignores_the_names_of_groups():
    named = {"u": "1122", "v": "2211", "w": "xxyy"}
    rows = [(worker, "h", item, group) for worker in named for item, group in zip("abcd", named[worker], strict=True)]
    quality = auto(votes_of(groupings(rows))).worker_quality
    assert quality == pytest.approx(quality[0])
    assert quality[0] > 0.9


def test_quality_gives_a_worker_no_credit_for_agreeing_with_themselves():
    rows = [("w", "a", "b", True), ("w", "c", "d", False)] * 20
    assert auto(votes_of(pair_answers(rows))).worker_quality.tolist() == [0.5]


def test_the_result_states_its_stopping_rule_and_whether_it_was_met(world):
    steady = auto(votes_of(pair_answers([(w, "a", other, other == "b") for w in "uvw" for other in "bc"])))
    assert (steady.iterations, steady.tolerance, steady.converged) == (13, 0.01, True)
    fit = fit_votes(world[1])
    pairs, earlier = fit.consensus.pairs, fit.earlier_labels
    changed = np.mean(fit.consensus.same != (earlier[pairs.left] == earlier[pairs.right]))
    assert fit.consensus.converged == (changed <= fit.consensus.tolerance)


@pytest.mark.parametrize("hard", [False, True])
def test_a_name_that_is_mostly_one_person_is_not_shattered(hard):
    truth, items = np.array([0] * 33 + [1] * 4 + [2, 3, 4]), items_of(40)
    answers = answer_hits(PageCrowd(truth, hard=hard), random_hits(40, 20, 5, 0), items.ids, workers_per_hit=5)
    assert b_cubed(truth, fit_votes(Votes.from_frame(answers, items.ids)).partition.labels).f1 > 0.7


@pytest.mark.parametrize(
    ("rows", "same", "note"),
    [
        ([("w", "a", "b", True), ("w", "a", "c", False)], [True, False], "Only one worker"),
        ([("v", "a", "b", True), ("w", "c", "d", False)], [True, False], "No two workers"),
        ([(w, "a", "b", True) for w in "uvw"], [True], 'Every vote says "same"'),
        ([(w, "a", "b", False) for w in "uvw"], [False], 'Every vote says "different"'),
        ([("w", "a", "b", None)], [], "no votes"),
    ],
)
def test_degenerate_votes_give_the_plain_result_finite_numbers_and_a_note(rows, same, note):
    consensus = auto(votes_of(pair_answers(rows)))
    assert consensus.same.tolist() == same
    assert np.isfinite(np.r_[consensus.probability, consensus.worker_quality, consensus.worker_weight]).all()
    assert note in " ".join(consensus.notes)


@pytest.mark.parametrize("workers", [1, 2, 3])
@pytest.mark.parametrize("matches", [1, 10, 200, 399])
def test_unanimous_votes_are_followed_however_rare_matches_are(workers, matches):
    rows = [(str(w), f"{n:03}a", f"{n:03}b", n < matches) for w in range(workers) for n in range(400)]
    assert auto(votes_of(pair_answers(rows))).same.tolist() == [n < matches for n in range(400)]


def test_one_careless_answer_does_not_make_a_large_project_forgive_its_crowd():
    answers = groupings([("splitter", "h", f"{item:05}", str(item)) for item in range(30)])
    fit = fit_votes(Votes.from_frame(answers, items_of(600).ids), evidence_for(TRUTH))
    assert 0 < fit.partition.weights.luck < 0.1


def test_a_crowds_slips_on_faint_look_alikes_are_not_taken_for_matches_that_it_mostly_misses():
    truth, random = np.arange(3000) // 2, np.random.default_rng(0)
    evidence = evidence_for(truth, noise=1)
    is_match = truth[evidence.pairs.left] == truth[evidence.pairs.right]
    strangers = Pairs.of(*random.integers(len(truth), size=(2, 9000)))
    strangers = strangers[evidence.pairs.find(strangers.left, strangers.right) < 0]
    asked = [(evidence.pairs[is_match][:130], 0.7), (evidence.pairs[~is_match][::12], 0.1), (strangers, 0.005)]
    rows = [
        (f"worker {random.integers(40)}", f"{left:05}", f"{right:05}", random.random() < says_same)
        for pairs, says_same in asked
        for left, right in zip(pairs.left, pairs.right, strict=True)
    ]
    fit = fit_votes(Votes.from_frame(pair_answers(rows), items_of(len(truth)).ids), evidence)
    assert expit(fit.learnt.odds[~is_match]).mean() < 0.02
    assert pairwise(truth, fit.partition.labels).f1 > 0.97
