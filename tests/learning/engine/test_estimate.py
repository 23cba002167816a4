"""The estimate and the confidences against the truth, and the answers that are not believed."""

from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from scipy.special import expit

from aggregation.maths.metrics import pairwise
from aggregation.maths.pairs.votes import Votes
from benchmarks.people import people
from benchmarks.record_sets import RecordSet
from benchmarks.stages import stages
from learning.engine.workflow import Workflow
from learning.maths.calibration.second_opinion import second_opinion
from learning.maths.unfindable import unfindable_matches
from tests.worlds import evidence_for, groupings, items_of, workflow_of


def unanswered(frame):
    records = RecordSet.of(frame)
    return Workflow(records.items, Votes.none(len(frame))).given(), records.truth


def after_one_worker(flow, groups_of, hits=12):
    """Their HITs hold the likeliest pairs, five at a time."""
    pairs, ids = flow.evidence.pairs[np.argsort(-flow.evidence.prior)], flow.items.ids
    shown = [np.union1d(pairs.left[hit::hits][:5], pairs.right[hit::hits][:5]) for hit in range(hits)]
    rows = [
        ("ann", str(hit), ids[int(code)], str(group))
        for hit, codes in enumerate(shown)
        for code, group in zip(codes, groups_of(codes), strict=True)
    ]
    return flow.given(Votes.from_frame(groupings(rows), ids))


@pytest.mark.parametrize("noise", [1.5, 3.0])
def test_the_estimate_follows_the_truth(noise):
    truth = np.arange(1200) // 2
    start = workflow_of(items_of(len(truth)), evidence_for(truth, noise=noise))

    flow = next(flow for count, flow in stages(start, truth, "person") if count >= 20)

    assert start.estimate.f1 is None
    assert flow.estimate.quality == pytest.approx(pairwise(truth, flow.entities.labels).f1, abs=0.06)


def test_matches_that_no_search_can_find_lower_the_estimate():
    frame = people(600, seed=2)
    names = [name for name in frame.columns if name not in ("id", "entity")]
    blank = pl.Series(np.random.default_rng(0).random(len(frame)) < 0.2)
    thinned = frame.with_columns(pl.when(blank).then(pl.lit("")).otherwise(name).alias(name) for name in names)
    start, truth = unanswered(thinned)

    flow = after_one_worker(start, lambda codes: truth[codes])

    true = pairwise(truth, flow.entities.labels).f1
    assert true < 0.85
    assert flow.estimate.quality == pytest.approx(true, abs=0.08)
    assert not unfindable_matches(RecordSet.of(frame).items, truth).sum() > 10


def test_no_row_is_all_but_certain_until_answers_have_checked_the_content():
    start, truth = unanswered(people(300, seed=3))

    checked = after_one_worker(start, lambda codes: truth[codes])

    assert start.entities.confidence.max() < 0.98 < np.median(checked.entities.confidence)
    assert np.median(start.entities.confidence) > 0.9


def test_a_probability_is_over_a_half_exactly_within_an_entity():
    truth = np.arange(600) // 3
    flow = workflow_of(items_of(len(truth)), evidence_for(truth, noise=3.0))
    pairs, labels = flow.evidence.pairs, flow.entities.labels

    assert np.array_equal(flow.probability(pairs) > 0.5, labels[pairs.left] == labels[pairs.right])


@pytest.mark.parametrize("shift", [-3, 0, 3])
def test_a_crowds_votes_show_how_many_pairs_match_where_the_content_is_off(shift):
    random = np.random.default_rng(0)
    odds = random.normal(0, 3, 6000)
    same = random.random(len(odds)) < expit(odds + shift)
    asked, said = np.arange(len(odds)) < 2000, random.random(len(odds)) < np.where(same, 0.75, 0.07)

    chance = second_opinion(odds, 0 * odds, 1.0 * (asked & said), 1.0 * (asked & ~said))

    assert chance[~asked].mean() == pytest.approx(same[~asked].mean(), abs=0.05)


@pytest.mark.parametrize(
    ("groups_of", "words"),
    [
        (np.zeros_like, "next to nothing in common"),
        (np.asarray, "no match at all"),
        (lambda codes: codes % 2, "as often"),
    ],
)
def test_implausible_answers_give_no_figure_unless_they_are_the_requesters(groups_of, words):
    flow = after_one_worker(unanswered(people(300, seed=3))[0], groups_of)

    assert words in flow.implausible["ann"]
    assert flow.estimate.f1 is None
    assert not flow.estimate.reaches(0.1)
    assert flow.given(replace(flow.votes, trusted=np.array([True]))).implausible == {}


def test_finding_no_match_in_a_clean_table_is_believed():
    flow = after_one_worker(unanswered(people(300, duplicates=0, seed=3))[0], np.asarray)

    assert flow.implausible == {}
    assert flow.estimate.quality > 0.8
