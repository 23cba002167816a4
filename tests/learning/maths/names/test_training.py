import json
from dataclasses import replace

import numpy as np
import polars as pl
import pytest

from aggregation.maths.rankings import query_spearman
from labeling.errors import InputError
from learning.maths.names import evaluate_matchers, load_name_model, score_names, train_name_model, training
from learning.maths.names.features import MEASURES
from learning.maths.names.ranked_names import ranked_names


def rankings(queries, seed):
    """A crowd for which, unlike the untrained matcher, the family name matters more than the given name."""
    rng = np.random.default_rng(seed)
    rows = []
    for _ in range(queries):
        given, family, other, another = ("".join(rng.choice(list("bdfgklmnprst"), 4)) + "a" for _ in range(4))
        order = [f"{given} {family}", f"{other} {family}", f"{given} {another}", f"{other} {another}"]
        rows += [(order[0], name, float(rank)) for rank, name in enumerate(order, 1)]
    return pl.DataFrame(rows, ["query", "candidate", "rank"], orient="row")


RANKINGS = rankings(60, 0)
PERFECT = RANKINGS.select("query", "candidate", score=-pl.col("rank"))


@pytest.fixture(scope="module")
def model():
    return train_name_model(RANKINGS)


def agreement(table, matcher):
    scored = table.with_columns(score=score_names(table["query"], table["candidate"], matcher))
    return query_spearman(scored, table)["spearman"].mean()


def test_training_learns_the_crowds_taste_for_unseen_names(model):
    unseen = rankings(40, 1)
    assert agreement(unseen, model) > 0.95 > 0.85 > agreement(unseen, "auto")


def test_labels_that_punish_shared_words_cannot_turn_the_model_upside_down():
    model = train_name_model(RANKINGS.with_columns(-pl.col("rank")))
    same, unrelated, blank = score_names(["Ali Hassan"] * 3, ["Ali Hassan", "Peter Cook", ""], model)
    assert same > unrelated >= blank == 0


def test_a_saved_model_gives_the_same_scores_and_row_order_does_not_change_it(model):
    pairs = RANKINGS["query"], RANKINGS["candidate"]
    assert score_names(*pairs, load_name_model(model.to_bytes())).tolist() == score_names(*pairs, model).tolist()
    assert train_name_model(RANKINGS.reverse()).to_bytes() == model.to_bytes()


def test_a_model_from_before_a_measure_was_added_scores_as_it_did(model, monkeypatch):
    older = replace(model, weights=model.weights * (np.arange(len(model.weights)) < 20)[:, None])
    with monkeypatch.context() as patch:
        patch.setattr("learning.maths.names.model.MEASURES", MEASURES[:20])
        saved = replace(older, weights=older.weights[:20]).to_bytes()
    assert load_name_model(saved).weights.tolist() == older.weights.tolist()


def test_a_damaged_model_is_refused(model):
    for data in (b"junk", replace(model, weights=-model.weights).to_bytes(), replace(model, metadata={}).to_bytes()):
        with pytest.raises(InputError, match="damaged"):
            load_name_model(data)


@pytest.mark.parametrize("rows", [0, 1, 4])
def test_too_few_rankings_give_a_working_model_and_say_so(rows):
    model = train_name_model(RANKINGS.head(rows))
    assert "close to the untrained matcher" in model.notes[0]
    good, poor = score_names(["Ali Hassan"] * 2, ["Aly Hasan", "Peter Cook"], model)
    assert good > 0.8 > 0.3 > poor


def test_the_trained_row_beats_the_untrained_matcher_on_rankings_that_follow_a_rule():
    result = evaluate_matchers(RANKINGS, matchers=["auto"], train=True)
    assert result.matchers["matcher"].to_list() == ["trained", "auto"]


def test_held_out_scores_are_those_of_models_trained_without_the_query(monkeypatch):
    monkeypatch.setattr(training, "FOLDS", 6)
    table = ranked_names(rankings(6, 3))
    expected = [
        score_names(own["query"], own["candidate"], train_name_model(table.join(own, on="query", how="anti")))
        for own in table.partition_by("query")
    ]
    assert training.held_out_scores(table, table, 0).tolist() == np.concatenate(expected).tolist()


def test_matchers_are_ranked_against_crowd_and_gold_with_corrected_tests():
    gold = RANKINGS.head(80).with_columns(-pl.col("rank"))
    result = evaluate_matchers(RANKINGS, gold=gold, scores={"perfect": PERFECT, "copy": PERFECT})
    perfect = result.matchers.filter(matcher="perfect").select("reference", "rank", "spearman", "queries")
    assert perfect.rows() == [("crowd", 1, 1, 60), ("gold", 6, -1, 20)]
    crowd = result.comparisons.filter(reference="crowd")
    assert len(crowd) == 7 * 6 / 2
    assert crowd["p_corrected"].min() == pytest.approx(21 * crowd["p_value"].min())
    significant = dict(crowd.filter(better="copy").select("worse", "significant").iter_rows())
    assert (significant["perfect"], significant["auto"]) == (False, True)
    assert len(json.loads(json.dumps(result.to_json(), allow_nan=False))["matchers"]) == 14


def test_names_come_from_the_text_columns_when_keys_are_ids():
    keyed = RANKINGS.with_columns(
        pl.col("query", "candidate").rank("dense").cast(pl.String), query_text="query", candidate_text="candidate"
    )
    result = evaluate_matchers(keyed, gold=keyed.select(RANKINGS.columns), matchers=["auto"])
    assert result.matchers["spearman"].to_list() == pytest.approx([agreement(RANKINGS, "auto")] * 2)


def test_missing_scores_count_as_worst_matches_and_are_reported():
    scores = PERFECT.filter(pl.col("score") > -4).head(30)
    result = evaluate_matchers(RANKINGS, scores={"part": scores}, matchers=[])
    assert result.matchers.select("spearman", "queries").rows() == [(1, 10)]
    assert "no scores for 50 queries" in result.notes[0]
    assert "no score for 10 candidates" in result.notes[1]


@pytest.mark.parametrize(
    ("scores", "message"),
    [
        ({"auto": PERFECT}, "Two matchers are called 'auto'"),
        ({"x": PERFECT.with_columns(query=pl.lit("?"))}, "name none of the ranked pairs"),
        ({"x": pl.concat([PERFECT, PERFECT.with_columns(score=0.0)])}, "two different scores"),
    ],
)
def test_unusable_scores_are_refused(scores, message):
    with pytest.raises(InputError, match=message):
        evaluate_matchers(RANKINGS, scores=scores)


def test_rankings_with_no_order_give_an_empty_table_and_an_explanation():
    result = evaluate_matchers(RANKINGS.with_columns(rank=1.0))
    assert result.to_json()["matchers"] == []
    assert "cannot be judged" in result.notes[0]
