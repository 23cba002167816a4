import numpy as np
import pytest

from aggregation.maths.pairs.votes import Votes
from labeling.errors import InputError
from labeling.maths.arrays import Pairs
from learning.engine.simulation import simulate
from learning.maths.scorer import Evidence
from tests.worlds import Colleagues, evidence_for, items_of, workflow_of

TRUTH = np.arange(300) // 3
ITEMS, EVIDENCE = items_of(300), evidence_for(TRUTH, noise=3)


def last(simulation):
    return simulation.curve.row(-1, named=True)


def test_the_planner_beats_no_answers_and_the_random_design_at_equal_cost():
    adaptive = simulate(workflow_of(ITEMS, EVIDENCE), TRUTH, crowd=Colleagues(TRUTH, 9, error=0.1))
    end = last(adaptive)
    random = simulate(
        workflow_of(ITEMS, EVIDENCE, design="random"),
        TRUTH,
        crowd=Colleagues(TRUTH, 9, error=0.1),
        budget=end["answers"],
    )
    assert 1 - end["f1"] < (1 - max(adaptive.curve["f1"][0], last(random)["f1"])) / 3
    assert end["cost"] < 8
    assert end["estimated_quality"] == pytest.approx(end["f1"], abs=0.05)


@pytest.mark.parametrize("design", ["adaptive", "random"])
@pytest.mark.parametrize("budget", [0, 1, 7, 40])
def test_the_budget_is_spent_exactly_and_answers_do_no_harm(design, budget):
    simulation = simulate(workflow_of(ITEMS, EVIDENCE, design=design), TRUTH, budget=budget)
    assert len(simulation.answers.unique(["worker", "hit"])) == last(simulation)["answers"] == budget
    assert last(simulation)["f1"] >= simulation.curve["f1"][0] - 0.01


def test_a_target_quality_is_reached_for_fewer_answers():
    full, aimed = (
        last(simulate(workflow_of(ITEMS, EVIDENCE, target_quality=target), TRUTH, crowd=Colleagues(TRUTH, 9)))
        for target in (None, 0.97)
    )
    assert aimed["answers"] < full["answers"]
    assert aimed["f1"] >= 0.96


@pytest.mark.parametrize("people", [1, 2])
def test_one_or_two_colleagues_finish_the_work(people):
    end = last(simulate(workflow_of(ITEMS, EVIDENCE), TRUTH, crowd=Colleagues(TRUTH, people, error=0.03)))
    assert end["f1"] > 0.96
    assert end["cost"] < 5


def test_a_lone_worker_is_never_asked_the_same_question_twice():
    answers = simulate(workflow_of(ITEMS, EVIDENCE, hit_size=2), TRUTH, crowd=Colleagues(TRUTH, 1, error=0.2)).answers
    assert Votes.from_frame(answers, ITEMS.ids).count.max() == 1


def test_spot_checks_catch_a_model_that_is_sure_and_wrong():
    simulation = simulate(
        workflow_of(ITEMS, evidence_for(TRUTH, noise=1, shift=-10)), TRUTH, crowd=Colleagues(TRUTH, 5)
    )
    assert simulation.curve["f1"][0] == 0
    assert last(simulation)["f1"] > 0.97


def test_rare_matches_are_found_for_far_less_than_one_look_at_each_item():
    truth = np.r_[np.arange(1990), np.arange(10)]
    evidence = evidence_for(truth, noise=1, shift=-5)
    end = last(simulate(workflow_of(items_of(2000), evidence), truth, crowd=Colleagues(truth, 5)))
    assert (end["f1"], end["cost"] < 0.5) == (1, True)


@pytest.mark.parametrize("truth", [np.zeros(20, int), np.arange(20)], ids=["all one", "all different"])
def test_the_crowd_of_a_small_project_outweighs_misleading_content(truth):
    misleading = evidence_for(np.arange(20) // 5, noise=1)
    assert last(simulate(workflow_of(items_of(20), misleading), truth, crowd=Colleagues(truth, 3)))["b_cubed"] == 1


def test_items_with_no_content_are_resolved_by_the_crowd_alone():
    truth, nothing = np.arange(40) % 6, Evidence(Pairs.of(), np.zeros((0, 0)), (), np.zeros(0))
    simulation = simulate(workflow_of(items_of(40), nothing), truth, crowd=Colleagues(truth, 3))
    assert simulation.entities.labels.tolist() == truth.tolist()
    assert last(simulation)["cost"] < 6


def test_the_same_seed_gives_the_same_answers():
    first, again, other = (
        simulate(workflow_of(ITEMS, EVIDENCE, seed=seed), TRUTH, budget=20).answers for seed in (1, 1, 2)
    )
    assert first.equals(again)
    assert not first.equals(other)


def test_an_unknown_design_is_refused():
    with pytest.raises(InputError, match="adaptive, random"):
        simulate(workflow_of(ITEMS, EVIDENCE, design="best"), TRUTH)


def with_look_alikes(count):
    """A hundred pairs and a hundred lone items, of which the content takes the first `count` twos for pairs too."""
    truth = np.append(np.arange(200) // 2, np.arange(100, 200))
    plain, alike = evidence_for(truth, noise=0.5, shift=-3), Pairs.of(*(200 + np.arange(2 * count).reshape(-1, 2).T))
    pairs = plain.pairs | alike
    prior = np.where(truth[pairs.left] == truth[pairs.right], 6, -8).astype(np.float32)
    prior[pairs.find(alike.left, alike.right)] = 2.5
    return truth, Evidence(pairs, prior[:, None], ("likeness",), prior)


@pytest.mark.parametrize("error", [0.03, 0.15])
def test_a_crowd_parts_the_look_alikes_that_the_content_merged_and_then_stops(error):
    truth, evidence = with_look_alikes(15)

    run = simulate(workflow_of(ITEMS, evidence), truth, crowd=Colleagues(truth, 10, error=error))

    assert len(set(run.entities.labels[200:230])) >= 29
    assert last(run)["cost"] < 3
