from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from scipy.special import expit

from aggregation.maths.metrics import pairwise
from aggregation.maths.pairs.votes import Votes
from labeling.maths.arrays import Pairs
from learning.engine.model_rounds import ModelDesk, hopeless_models
from learning.maths.mixing.bridges import bridge_questions
from learning.maths.mixing.opinion import one_opinion
from learning.maths.mixing.slips import without_slips
from learning.maths.planning.rounds import Backlog
from learning.maths.scorer import Evidence
from tests.worlds import evidence_for, items_of, pair_answers, workflow_of

TRUTH = np.arange(240) // 3
ITEMS = items_of(len(TRUTH))


def read_by(group, noise=3.0):
    desk = ModelDesk(workflow_of(ITEMS, evidence_for(TRUTH, noise=noise)), pl.DataFrame(), "model")
    while hits := desk.next_hits():
        for hit in hits:
            desk.take(hit, group(hit))
    return desk


def by_truth(hit):
    return (TRUTH[hit] + 1).tolist()


def with_answers(desk, *others):
    answers = pl.concat([desk.answers, *others], how="diagonal_relaxed")
    return desk.flow.given(Votes.from_frame(answers, ITEMS.ids))


def test_each_model_has_one_say_on_a_pair_and_a_tie_is_no_vote():
    a, b, c = ITEMS.ids[:3]
    rows = [("x", a, b, True)] * 5 + [("y", a, b, False), ("z", a, b, False), ("x", a, c, True), ("x", a, c, False)]

    opinion = one_opinion(Votes.from_frame(pair_answers(rows), ITEMS.ids))

    assert (opinion.left.tolist(), opinion.right.tolist(), opinion.same.tolist()) == ([0], [1], [False])


def test_a_model_mends_the_content_and_is_not_its_own_check():
    desk = read_by(by_truth)
    alone = desk.flow.given(Votes.none(len(TRUTH)))

    assert pairwise(TRUTH, alone.entities.labels).f1 < 0.95 < 0.99 < pairwise(TRUTH, desk.flow.entities.labels).f1
    assert desk.flow.estimate.f1 is None
    assert desk.flow.next_round(Backlog(room=3)).hits


def test_repeating_a_models_answers_changes_nothing_and_one_person_overrules_them():
    desk = read_by(by_truth)
    repeats = [desk.answers.with_columns(pl.col("hit") + f" again {n}") for n in range(5)]
    once, often = desk.flow.resolution.consensus, with_answers(desk, *repeats).resolution.consensus
    assert np.array_equal(once.same, often.same)

    pair = once.pairs[once.same][:1]
    ruling = pl.DataFrame(
        {"worker": "ann", "hit": "1", "item": ITEMS.ids[np.r_[pair.left, pair.right]], "group": ["1", "2"]}
    )
    labels = with_answers(desk, *repeats, ruling).entities.labels
    assert labels[pair.left] != labels[pair.right]


def test_people_get_what_the_model_could_not_tell():
    unsure = [0, 30, 60]
    desk = read_by(
        lambda hit: [None if item in unsure else group for item, group in zip(hit, by_truth(hit), strict=True)]
    )

    def given_to_people(desk):
        return set(np.concatenate(desk.flow.next_round(Backlog(room=10)).hits)) & set(unsure)

    assert given_to_people(read_by(by_truth)) < given_to_people(desk) == set(unsure)


def test_a_few_careless_answers_from_a_crowd_do_not_undo_a_good_reading():
    desk, random = read_by(by_truth), np.random.default_rng(0)
    careless = [
        pl.DataFrame(
            {"worker": f"w{n}", "hit": "1", "item": ITEMS.ids[hit], "group": random.choice(list("123"), len(hit))}
        )
        for n, hit in enumerate(desk.flow.next_round(Backlog(room=10)).hits)
    ]

    assert pairwise(TRUTH, with_answers(desk, *careless).entities.labels).f1 > 0.98


@pytest.mark.parametrize("groups", [1, 3, 1000])
def test_a_model_that_guesses_is_stopped_and_left_out_unless_the_requester_vouches_for_it(groups):
    desk = read_by(lambda hit: (hit * 7 // 2 % groups + 1).tolist(), noise=1.0)
    flow = desk.flow

    assert (desk.given, list(hopeless_models(flow))) == (6, ["model"])
    assert np.array_equal(flow.entities.labels, flow.given(Votes.none(len(TRUTH))).entities.labels)
    assert flow.resolution.consensus.worker_weight.tolist() == [0]
    assert not hopeless_models(replace(flow, vouched_for=frozenset(["model"])))


@pytest.mark.parametrize(
    ("joins", "are_slips"),
    [
        (lambda odds, differs: np.full(len(odds), 0.88), True),
        (lambda odds, differs: expit(odds - 2), False),
        (lambda odds, differs: ~differs, False),
    ],
    ids=["whatever their looks", "by their looks", "by a column"],
)
def test_pairs_that_a_model_parts_are_slips_only_if_nothing_in_the_content_explains_them(joins, are_slips):
    random, ids = np.random.default_rng(0), items_of(1200).ids
    pairs = Pairs.of(np.arange(0, 1200, 2), np.arange(1, 1200, 2))
    odds, differs = random.uniform(0.5, 8, 600), random.random(600) < 0.12
    same = random.random(600) < joins(odds, differs)
    content = Evidence(pairs, np.column_stack([odds, differs]), ("looks", "edition"), odds)
    said = pl.DataFrame({"worker": "model", "left": ids[pairs.left], "right": ids[pairs.right], "same": same})

    kept = without_slips(Votes.from_frame(said, ids), content)

    assert np.count_nonzero(kept.same) == same.sum()
    assert np.isin(pairs.left[~same & (odds > 4)], kept.unsure).all() if are_slips else not len(kept.unsure)


def test_two_entities_that_hang_on_one_item_get_one_second_look_at_other_items():
    def second_looks(*said):
        rows = [("model", ITEMS.ids[one], ITEMS.ids[other], True) for one, other in said]
        found = bridge_questions(Votes.from_frame(pair_answers(rows), ITEMS.ids), TRUTH, TRUTH // 2, np.array([1]))
        return list(zip(found.one.tolist(), found.other.tolist(), strict=True))

    assert second_looks((0, 3), (0, 4)) == [(2, 5)]
    assert second_looks((0, 3), (2, 5)) == second_looks((0, 2)) == []
