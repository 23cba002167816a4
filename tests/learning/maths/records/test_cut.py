import numpy as np
import pytest

from aggregation.maths.entities.links import LinkWeights
from aggregation.maths.pairs.votes import Votes
from benchmarks.record_sets import RecordSet, table
from labeling.maths.arrays import Pairs
from learning.engine.workflow import Workflow
from learning.maths.model import load_model
from learning.maths.records.cut import chosen, partitions, signs_of
from learning.maths.records.general import general_cut, general_links


def shift_for(matches, others, families=300, lists=0):
    """Families of two entities with two rows each. The log odds scatter around `matches` and `others`."""
    left, right = (np.add.outer(4 * np.arange(families), side).ravel() for side in np.triu_indices(4, 1))
    odds = np.where(left // 2 == right // 2, matches, others) + np.random.default_rng(0).normal(0, 0.8, len(left))
    found = partitions(Pairs(left, right), odds, 4 * families, LinkWeights(*general_links().tolist()))
    return chosen(signs_of(found, np.ones(4 * families, bool), np.arange(4 * families) % 2, lists), general_cut())


def test_the_cut_moves_out_of_a_crowd_of_scores_into_the_gap_beside_it():
    assert shift_for(matches=0.5, others=-7) > 1
    assert shift_for(matches=7, others=0) < -1


def test_a_cut_that_lies_in_the_gap_stays():
    assert shift_for(matches=6, others=-6) == pytest.approx(0, abs=0.3)


def test_a_few_rows_move_it_far_less_than_many():
    assert 0 < shift_for(matches=0.5, others=-7, families=2) < shift_for(matches=0.5, others=-7) / 4


def test_a_model_keeps_the_shift_that_its_weights_build_on():
    items = RecordSet.of(table("voters")).items
    model = load_model(Workflow(items, Votes.none(len(items))).train().to_bytes())
    other = model.evidence(RecordSet.of(table("voters").head(1200)).items.take(np.arange(1100)))
    assert other.scorer["shift"].item() == model.scorer.shift != 0
