from itertools import combinations

import numpy as np

from aggregation.maths.entities.clustering import partition_of
from aggregation.maths.entities.constraints import Constraints
from aggregation.maths.entities.link_weights import fit_link_weights
from aggregation.maths.entities.links import DEFAULT_WEIGHTS, Links

SIZE, ASKED = 6, 10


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
