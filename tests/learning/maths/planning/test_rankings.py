import polars as pl
import pytest

from labeling.errors import InputError
from learning.maths.planning.rankings import plan_rankings
from tests.aggregation.maths.rankings.answers import ballots, simulated

ANSWERS = pl.concat(
    [
        ballots(*["abcde"] * 5, query="clear"),
        ballots(*["edcba"] * 5, query="plain"),
        ballots("abcde", "cebad", "daecb", "bdace", query="disputed"),
    ]
)
QUERIES = ["clear", "plain", "disputed", "new"]


def more(plan):
    return dict(plan.queries.select("query", "more").iter_rows())


def test_a_new_project_asks_for_three_answers_or_its_ceiling():
    assert more(plan_rankings(pl.DataFrame(), ["a", "b"], ceiling=30)) == {"a": 3, "b": 3}
    assert more(plan_rankings(ANSWERS.clear(), ["a"], ceiling=1)) == {"a": 1}


def test_only_unsettled_queries_get_more_answers():
    plan = plan_rankings(ANSWERS, QUERIES, ceiling=30)
    assert more(plan) == {"clear": 0, "plain": 0, "disputed": 4, "new": 3}
    assert plan.queries.filter("settled")["query"].to_list() == ["clear", "plain"]
    assert not plan.done


def test_pending_answers_are_not_asked_for_again_but_are_waited_for():
    plan = plan_rankings(ANSWERS, QUERIES, ceiling=30, pending={"disputed": 4, "new": 3})
    assert sum(more(plan).values()) == 0
    assert not plan.done


def test_the_ceiling_ends_a_query_that_never_settles():
    plan = plan_rankings(ANSWERS, ["disputed"], ceiling=4)
    assert plan.done
    assert "still in doubt" in plan.notes[0]


@pytest.mark.parametrize("budget", [0, 1, 5])
def test_the_budget_is_never_exceeded_and_unseen_queries_come_first(budget):
    asked = more(plan_rankings(ANSWERS, QUERIES, ceiling=30, budget=budget))
    assert sum(asked.values()) == budget
    assert (asked["new"] > 0) == (budget > 0)


def test_a_lower_target_settles_more_queries():
    answers, gold, _ = simulated(6)
    plans = [plan_rankings(answers, gold["query"], ceiling=30, target_quality=target) for target in (0.8, 0.95)]
    assert plans[0].queries["settled"].sum() > plans[1].queries["settled"].sum()
    assert (plans[1].queries["settled"] == (plans[1].queries["confidence"] >= 0.95)).all()


def test_the_drag_step_has_its_own_count_of_answers():
    answers, gold, _ = simulated(20, queries=20, step="rate")
    plan = plan_rankings(answers, gold["query"], ceiling=30, step="order")
    assert plan.queries.select("answers", "more").unique().rows() == [(0, 3)]


def test_candidates_that_everyone_rates_alike_are_settled_as_ties():
    ratings = ballots(*["abcd"] * 3).select(pl.exclude("rank"), rating=(pl.col("rank") < 3) * 4 + 1)
    assert plan_rankings(ratings, ["q"], ceiling=30).done


def test_an_impossible_target_is_refused():
    with pytest.raises(InputError, match="target quality"):
        plan_rankings(ANSWERS, QUERIES, ceiling=5, target_quality=97)
