from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from aggregation.maths.entities.clustering import partition_of
from aggregation.maths.entities.constraints import Constraints
from aggregation.maths.entities.link_weights import fit_link_weights
from aggregation.maths.entities.links import DEFAULT_WEIGHTS, Links
from aggregation.maths.pairs.auto import fit_votes
from aggregation.maths.pairs.votes import Votes
from tests.worlds import evidence_for, items_of, pair_answers

GENERAL = DEFAULT_WEIGHTS._replace(level=2.0, tilt=0.9)
TWOS = np.append(np.arange(400) // 2, np.arange(200, 500))
SIZE, ASKED = 6, 10


def fit(truth, rows=(), **odds):
    content, ids = replace(evidence_for(truth, **odds), links=np.array(GENERAL)), items_of(len(truth)).ids
    doubtful = content.pairs[np.argsort(np.abs(content.prior))[:150]]
    pairs = list(enumerate(zip(doubtful.left.tolist(), doubtful.right.tolist(), strict=True)))
    answers = [(name, ids[a], ids[b], say(n, truth[a] == truth[b])) for name, say in rows for n, (a, b) in pairs]
    return fit_votes(Votes.from_frame(pair_answers(answers), ids) if answers else Votes.none(len(truth)), content)


def test_the_general_level_holds_only_where_entities_stop_at_two():
    assert fit(TWOS).partition.weights.level == GENERAL.level
    assert fit(np.append(np.arange(400) // 5, np.arange(200, 500))).partition.weights.level == 0


def test_where_all_matches_are_plain_a_leftover_gets_no_help():
    assert fit(TWOS, noise=0.1, shift=2).partition.weights.level < 0.2


def test_a_believed_person_moves_the_level_and_the_cut_keeps_its_tilt():
    found = fit(TWOS, [("ann", lambda n, same: bool(same))])
    assert found.partition.weights.level < GENERAL.level - 0.2
    assert found.learnt.lean == pytest.approx(GENERAL.tilt, abs=0.1)


def test_a_crowd_that_lumps_moves_neither():
    found = fit(TWOS, [(f"w{k}", lambda n, same, k=k: bool(same) or n % 3 != k) for k in range(3)])
    assert (found.partition.weights.level, found.learnt.lean) == (GENERAL.level, 0)


def learnt(entities):
    """In the first few entities, the content doubts the last member, and the votes say that it belongs."""
    rows = [
        (SIZE * entity + one, SIZE * entity + other, entity < ASKED and other == SIZE - 1)
        for entity in range(entities)
        for one, other in combinations(range(SIZE), 2)
    ]
    one, other, asked = np.array(rows, np.int32).T
    links = Links(one, other, *np.float32([np.ones(len(rows)), 4 - 7 * asked, 3 * asked, asked]))
    first = partition_of(SIZE * entities, links, DEFAULT_WEIGHTS, Constraints())
    return fit_link_weights(first, DEFAULT_WEIGHTS, worth=1, firm=1)


def test_the_same_answers_move_the_weights_of_a_large_table_less_than_those_of_a_small_one():
    small, large = (DEFAULT_WEIGHTS.grown_prior - learnt(count).grown_prior for count in (ASKED, 100 * ASKED))
    assert 0 < large < small / 2
