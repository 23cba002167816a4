import numpy as np
import pytest

from aggregation.maths.entities.links import DEFAULT_WEIGHTS, Links, LinkWeights
from learning.maths.records.general import general_links


def link(*, prior, votes, scored=31 * 31):
    return Links(*(np.array([value]) for value in (0, 1, scored, scored * prior, votes, 25.0)))


@pytest.mark.parametrize(("votes", "left"), [(2.0, 2.0), (0.0, 0.0), (-2.0, 0.0), (-10.0, -4.0)])
def test_luck_excuses_votes_against_a_link_and_is_never_evidence_for_it(votes, left):
    strength = link(prior=-1.0, votes=votes).strength(31, 31, DEFAULT_WEIGHTS._replace(luck=1.6))
    assert strength == pytest.approx([-1 + left])


def test_growth_learnt_from_single_items_does_not_fuse_two_large_entities():
    weights, doubtful = DEFAULT_WEIGHTS._replace(grown=3), link(prior=-2.0, votes=0.0)
    assert doubtful.strength(1, 40, weights) > 0 > doubtful.strength(40, 40, weights)


def test_being_like_a_few_rows_says_less_the_larger_their_entity_is():
    likely = link(prior=0.5, votes=0.0, scored=8)
    assert likely.strength(1, 8, DEFAULT_WEIGHTS) > 0 > likely.strength(1, 300, DEFAULT_WEIGHTS)


def test_two_large_entities_that_barely_meet_are_hardly_in_doubt():
    weights = LinkWeights(*general_links())._replace(level=0, grown=2.5)
    assert link(prior=-3.0, votes=0.0, scored=10).strength(12, 12, weights) < -4.5
