import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from polars.testing import assert_frame_equal

from aggregation.maths.rankings import RANKING_METHODS, aggregate_rankings
from labeling.errors import InputError
from tests.aggregation.maths.rankings.answers import accuracy, ballots, order_of, simulated

each_method = pytest.mark.parametrize("method", RANKING_METHODS)


@each_method
def test_a_unanimous_crowd_gets_its_order_and_full_quality(method):
    result = aggregate_rankings(ballots("cabed", "cabed", "cabed"), method=method)
    assert order_of(result) == "cabed"
    assert result.rankings["rank"].to_list() == [1, 2, 3, 4, 5]
    assert result.workers["quality"].to_list() == [1, 1, 1]
    assert result.converged
    assert result.notes == ()


@each_method
def test_one_worker_gets_their_own_order_and_an_explanation(method):
    result = aggregate_rankings(ballots("qponmlkjihgfedcba"), method=method)
    assert order_of(result) == "qponmlkjihgfedcba"
    assert result.workers["quality"].to_list() == [0]
    assert "nothing checks the answers" in result.notes[0]


@each_method
def test_tied_candidates_share_a_rank(method):
    answers = ballots("abcd", "abcd").with_columns(pl.col("rank").replace(3, 2))
    assert aggregate_rankings(answers, method=method).rankings["rank"].to_list() == [1, 2, 2, 4]


@each_method
def test_ratings_alone_give_an_order(method):
    answers = ballots("bca", "bca").select(pl.exclude("rank"), rating=6 - pl.col("rank"))
    assert order_of(aggregate_rankings(answers, method=method)) == "bca"


def test_partial_rankings_are_chained_through_the_candidates_that_they_share():
    result = aggregate_rankings(ballots(*["abc", "bcd", "cde", "def", "efg"] * 6))
    assert order_of(result) == "abcdefg"


def test_ratings_of_one_candidate_each_are_compared_across_workers():
    answers = pl.DataFrame({"worker": list("uvw"), "query": "q", "candidate": list("abc"), "rating": [1.0, 5, 3]})
    assert order_of(aggregate_rankings(answers)) == "bca"


@each_method
def test_row_order_and_worker_names_change_nothing(method):
    answers, _, _ = simulated(4, queries=30, step="rate+order")
    renamed = answers.sample(fraction=1, shuffle=True, seed=1).with_columns(pl.col("worker").str.reverse())
    first, second = (aggregate_rankings(each, method=method) for each in (answers, renamed))
    assert_frame_equal(first.rankings, second.rankings, abs_tol=1e-8)


def test_mean_rank_orders_by_the_mean_of_the_ranks():
    answers, _, _ = simulated(5, queries=20)
    expected = answers.group_by("query", "candidate").agg(pl.col("rank").sum())
    expected = expected.with_columns(pl.col("rank").rank("min").over("query").cast(pl.Int64))
    found = aggregate_rankings(answers, method="mean-rank").rankings.select(expected.columns)
    assert_frame_equal(found, expected, check_row_order=False)


def test_the_papers_methods_beat_mean_rank_and_auto_beats_them():
    answers, gold, _ = simulated(5)
    scores = {method: accuracy(answers, gold, method) for method in RANKING_METHODS}
    assert min(scores, key=scores.get) == "mean-rank"
    assert max(scores, key=scores.get) == "auto"
    assert scores["em"] > scores["mean-rank"] + 0.05


@pytest.mark.parametrize("shuffle", [True, False])
def test_auto_survives_a_third_clicking_top_to_bottom(shuffle):
    answers, gold, _ = simulated(9, shuffle=shuffle, bad={"top-to-bottom": 1 / 3})
    assert accuracy(answers, gold) > 0.78
    assert "10 of 30 workers always left" in aggregate_rankings(answers).notes[0]


def test_a_good_order_shown_to_everyone_is_not_taken_for_position_bias():
    answers, gold, _ = simulated(6)
    answers = answers.drop("shown").join(gold.rename({"rank": "shown"}), on=["query", "candidate"])
    assert accuracy(answers, gold) > accuracy(answers.drop("shown"), gold) - 0.02


def test_a_random_worker_gets_no_credit_for_agreeing_with_their_own_votes():
    answers, _, crowd = simulated(3, queries=400)
    quality = aggregate_rankings(answers).workers["quality"].to_numpy()
    assert quality[crowd.habit == "random"].max() < 0.12
    assert quality[crowd.habit == "reversed"].max() < -0.2
    assert quality[crowd.habit == "attentive"].min() > 0.2


@each_method
def test_leaving_the_crowds_order_untouched_is_no_evidence_of_skill(method):
    answers, _, _ = simulated(5, queries=40, step="order")
    drags = answers.filter(step="order").unique(["query", "candidate"])
    idle = drags.with_columns(worker=pl.lit("idle"), rank=pl.col("shown").cast(pl.Float64))
    row = aggregate_rankings(pl.concat([answers, idle]), method=method).workers.row(0, named=True)
    assert (row["worker"], row["quality"], row["untouched"]) == ("idle", 0, 40)


def test_the_drag_step_improves_on_the_ratings_that_it_began_from():
    answers, gold, _ = simulated(4, step="order")
    assert accuracy(answers, gold) > accuracy(answers.filter(step="rate"), gold) + 0.01


def test_confidence_grows_with_answers_and_is_low_for_a_random_crowd():
    few, many = (aggregate_rankings(simulated(workers)[0]).estimated_quality for workers in (3, 20))
    noise = aggregate_rankings(simulated(20, bad={"random": 1})[0])
    assert noise.estimated_quality < 0.2 < few < many < 1
    assert "little more than by chance" in noise.notes[0]


def test_the_disputed_candidates_have_the_lowest_confidence():
    rankings = aggregate_rankings(ballots(*["abcde", "abced"] * 4)).rankings
    assert rankings["confidence"][0] > 0.95
    assert rankings["confidence"][-1] == 0.5


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"candidate": pl.Series(list("aba"))}, "row 3: worker 'w0' gives candidate 'a' twice for query 'q'"),
        ({"rating": pl.Series([1, 6, 2])}, "row 2: the rating is not between 1 and 5"),
        ({"rank": pl.Series(["1", "2", "last"])}, "row 3: the rank is not a number"),
        ({"worker": pl.Series([None, "w", "w"])}, "row 1: the worker is blank"),
        ({"rank": pl.lit(None)}, "no ranks or ratings"),
    ],
)
def test_bad_answers_are_refused_with_the_cause(change, message):
    with pytest.raises(InputError, match=message):
        aggregate_rankings(ballots("abc").with_columns(**change))


def test_an_unknown_method_and_an_empty_table_are_refused():
    with pytest.raises(InputError, match="Choose from auto, mean-rank"):
        aggregate_rankings(ballots("ab"), method="borda")
    with pytest.raises(InputError, match="no ranks or ratings"):
        aggregate_rankings(ballots("ab").clear())


point = st.none() | st.integers(1, 5)
keys = st.tuples(st.sampled_from("uvw"), st.sampled_from("pq"), st.sampled_from("abcd"))
cells = st.tuples(point, point, point, st.sampled_from(["rank", "order"]))


@each_method
@settings(max_examples=30, deadline=None, derandomize=True)
@given(st.dictionaries(keys, cells))
def test_any_answers_give_finite_numbers_for_every_candidate(method, table):
    rows = [(*key, *cell) for key, cell in (table | {("u", "p", "a"): (1, 1, 1, "rank")}).items()]
    answers = pl.DataFrame(rows, ["worker", "query", "candidate", "rank", "rating", "shown", "step"], orient="row")
    result = aggregate_rankings(answers, method=method)
    assert len(result.rankings) == answers.n_unique(["query", "candidate"])
    assert result.rankings["score"].is_finite().all()
    assert result.rankings["confidence"].is_between(0.5, 1).all()
    assert result.workers["quality"].is_between(-1, 1).all()
