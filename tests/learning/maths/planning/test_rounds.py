from itertools import combinations

import numpy as np
import polars as pl
import pytest

from aggregation.maths.entities.constraints import Constraints
from aggregation.maths.pairs.votes import Votes
from labeling.errors import InputError
from labeling.maths.arrays import Pairs
from learning.engine.simulation import simulate
from learning.maths.planning.cost import CostEstimate, estimate_cost
from learning.maths.planning.rounds import Backlog
from learning.maths.scorer import Evidence
from tests.worlds import Colleagues, evidence_for, groupings, items_of, workflow_of

TRUTH = np.arange(300) // 3
ITEMS, EVIDENCE = items_of(300), evidence_for(TRUTH, noise=3)


def scored(scores):
    prior = np.array([scores[pair] for pair in sorted(scores)], np.float32)
    return Evidence(Pairs.of(*zip(*scores, strict=True)), np.zeros((len(prior), 0), np.float32), (), prior)


def pairs_in(hits):
    return {pair for hit in hits for pair in combinations(hit.tolist(), 2)}


def test_the_most_doubtful_pairs_share_the_first_hit():
    evidence = scored({(2 * n, 2 * n + 1): 0.1 if n in (7, 31) else 9 for n in range(50)})
    planned = workflow_of(items_of(100), evidence, hit_size=4).next_round(Backlog(budget=1))
    assert pairs_in(planned.hits) >= {(14, 15), (62, 63)}


@pytest.mark.parametrize("hit_size", [2, 3, 10])
def test_hits_hold_distinct_items_of_one_block(hit_size):
    blocks = TRUTH // 10
    planned = workflow_of(items_of(300, blocks=blocks), EVIDENCE, hit_size=hit_size).next_round()
    assert len(planned.hits) > 10
    for hit in planned.hits:
        assert 2 <= len(set(hit)) == len(hit) <= hit_size
        assert len(set(blocks[hit])) == 1


def test_planning_ahead_asks_new_questions_and_is_not_done_while_hits_are_out():
    first = workflow_of(ITEMS, EVIDENCE, hit_size=2).next_round()
    second = workflow_of(ITEMS, EVIDENCE, hit_size=2).next_round(Backlog(pending=first.hits, room=9))
    assert len(second.hits) == 9
    assert not pairs_in(first.hits) & pairs_in(second.hits)
    spent = workflow_of(ITEMS, EVIDENCE).next_round(Backlog(pending=first.hits, budget=0))
    assert (spent.hits, spent.done) == ([], False)


def test_a_hit_set_aside_is_neither_asked_again_nor_awaited():
    assert workflow_of(items_of(2), scored({(0, 1): 0})).next_round(Backlog(set_aside=[np.arange(2)])).done


def test_workers_who_can_never_tell_end_the_work():
    rows = []
    for number in range(20):
        planned = workflow_of(
            ITEMS.take(np.arange(4)), scored({(0, 1): 0, (2, 3): 0}), Votes.from_frame(groupings(rows), ITEMS.ids[:4])
        ).next_round(Backlog(crowd_size=9))
        rows += [(f"w{number}", str(n), f"{item:05}", None) for n, hit in enumerate(planned.hits) for item in hit]
    assert planned.done
    assert 4 <= len(rows) <= 12


def test_what_the_requester_decided_is_not_asked():
    evidence = scored({(2 * n, 2 * n + 1): 0 for n in range(3)})
    constraints = Constraints(Pairs.of([0], [1]), Pairs.of([2], [3]))
    planned = workflow_of(items_of(6), evidence, hit_size=2, decisions=constraints).next_round()
    assert (4, 5) in pairs_in(planned.hits)
    assert not pairs_in(planned.hits) & {(0, 1), (2, 3)}


def test_a_pair_that_a_source_with_no_duplicates_rules_out_is_not_asked():
    items = items_of(3, sources=["a", "a", "b"])
    planned = workflow_of(items, scored({(0, 1): 0}), hit_size=2, duplicate_free=("a",)).next_round()
    assert (0, 1) not in pairs_in(planned.hits)


def test_items_added_later_cost_only_their_own_questions():
    answers = simulate(workflow_of(ITEMS, EVIDENCE), TRUTH, crowd=Colleagues(TRUTH, 3)).answers
    old = zip(EVIDENCE.pairs.left.tolist(), EVIDENCE.pairs.right.tolist(), strict=True)
    evidence = scored(dict(zip(old, EVIDENCE.prior, strict=True)) | {(5, 300): 0.5, (301, 302): -0.5})
    items = items_of(303)
    planned = workflow_of(items, evidence, Votes.from_frame(answers, items.ids)).next_round()
    assert len(planned.hits) <= 2
    assert {300, 301, 302} <= set(np.concatenate(planned.hits))


def test_the_plan_does_not_depend_on_the_order_of_the_answers():
    answers = simulate(workflow_of(ITEMS, EVIDENCE), TRUTH, budget=15).answers
    shuffled = answers.sample(fraction=1, shuffle=True, seed=0).with_columns(pl.col("worker").str.reverse())
    plans = [
        workflow_of(ITEMS, EVIDENCE, Votes.from_frame(frame, ITEMS.ids)).next_round() for frame in (answers, shuffled)
    ]
    assert [hit.tolist() for hit in plans[0].hits] == [hit.tolist() for hit in plans[1].hits] != []


def test_one_item_needs_no_hit_and_a_hit_needs_two_items():
    assert workflow_of(items_of(1), evidence_for(TRUTH[:1])).next_round().done
    with pytest.raises(InputError, match="from 2 to 50"):
        workflow_of(ITEMS, EVIDENCE, hit_size=1).next_round()


def test_the_estimated_cost_keeps_to_the_budget():
    assert estimate_cost(1000, budget=500) == CostEstimate(50, 300, 500)
    assert estimate_cost(1) == CostEstimate(0, 0, 0)
