import subprocess
import sys

import pandas as pd
import polars as pl
import pytest

import crowdlink
from crowdlink import InputError, aggregate, evaluate_matchers, load_model, match_names, simulate, train

NAMES = ["Ada Lovelace", "Alan Turing", "Grace Hopper", "Emmy Noether", "Kurt Godel", "Sofia Kovalevskaya"]
TOWNS = ["London", "Wilmslow", "Arlington", "Erlangen", "Brno", "Moscow"]
PEOPLE = pl.DataFrame(
    {
        "id": range(1, 13),
        "name": [spelling for name in NAMES for spelling in (name, name.upper() + ".")],
        "town": [town for town in TOWNS for _ in range(2)],
        "entity": [n // 2 for n in range(12)],
    }
)
VOTES = pl.DataFrame(
    [(worker, n + 1, n, n % 2 == 1) for worker in ("ann", "bo", "cy") for n in range(1, 12)],
    schema=["worker", "left", "right", "same"],
    orient="row",
)
RANKS = pl.DataFrame(
    [
        (worker, name, candidate, rank, f"c{rank}")
        for worker in ("ann", "bo")
        for name in NAMES
        for rank, candidate in enumerate([name.lower(), name.split()[0] + " Smith", "Xi Wu"], 1)
    ],
    schema=["worker", "query", "candidate", "rank", "candidate_id"],
    orient="row",
)
TRUE_GROUPS = [[n, n + 1] for n in range(1, 13, 2)]


def groups(entities):
    return sorted(entities.group_by("entity").agg(pl.col("id").sort())["id"].to_list())


def in_pandas(frame):
    return pd.DataFrame(frame.to_dict(as_series=False))


def test_votes_give_pairs_as_they_were_named_entities_and_workers():
    results = aggregate(VOTES)

    assert sorted(results.pairs.select("left", "right", "same").rows()) == sorted(set(VOTES.drop("worker").rows()))
    assert groups(results.entities) == TRUE_GROUPS
    assert results["workers"].select("worker", "answers").rows() == [("ann", 11), ("bo", 11), ("cy", 11)]


def test_pandas_frames_come_back_as_pandas_and_join_on_their_ids():
    people = in_pandas(PEOPLE)

    results = aggregate(in_pandas(VOTES), people)

    joined = people.merge(results.entities, on="id")
    assert len(joined) == 12
    assert joined.groupby("entity_y")["entity_x"].nunique().tolist() == [1] * 6


def test_the_users_table_comes_back_with_entities_and_deduplicated():
    results = aggregate(VOTES, PEOPLE.reverse())

    assert results.resolved.columns == ["id", "name", "town", "entity", "entity_2"]
    assert results.resolved["id"].to_list() == list(range(12, 0, -1))
    assert results.deduplicated.select("town", "entity_size").rows() == [(town, 2) for town in reversed(TOWNS)]


def test_the_order_of_rows_and_the_truth_column_change_nothing():
    plain = aggregate(VOTES, PEOPLE.drop("entity"))

    other = aggregate(VOTES.reverse(), PEOPLE.reverse())

    assert all(plain[name].equals(other[name]) for name in ("pairs", "entities", "workers"))


def test_a_saved_model_resolves_new_items_under_the_roles_of_its_training(tmp_path):
    people = PEOPLE.rename({"id": "Ref"}).with_columns(Region=pl.lit("north"), secret=pl.col("entity"))
    train(people, VOTES, id_column="ref", block_column="region", ignore_columns=["secret"]).save(tmp_path / "model")
    new = pl.DataFrame(
        {"REF": [1, 2, 3, 4], "NAME": ["Max Born"] * 3 + ["Lise Meitner"], "town": ["Ulm"] * 3 + ["Wien"]}
    ).with_columns(region=pl.Series(["north", "north", "south", "north"]))

    model = load_model(tmp_path / "model")
    results = model.resolve(new, pl.DataFrame({"left": [2, 1, 1, 2], "right": [1, 3, 4, 1]}))

    assert model.metadata["columns"] == ["name", "town"]
    assert groups(results.entities) == [[1, 2], [3], [4]]
    assert results.pairs.drop("probability").rows() == [(2, 1, True), (1, 3, False), (1, 4, False), (2, 1, True)]


def test_a_model_explains_pairs_and_links_new_items_to_known_entities():
    model = train(PEOPLE, VOTES)

    explained = model.score_pairs(PEOPLE, pl.DataFrame({"left": [1], "right": [2]}), explain=True)
    links = model.link(pl.DataFrame({"id": ["new"], "name": ["Grace Hopper"], "town": ["Arlington"]}), PEOPLE)

    assert "name" in explained["reasons"].item()
    assert links.select("id", "entity", "same").row(0) == ("new", "2", True)


@pytest.mark.parametrize("answers", [None, VOTES.clear()])
def test_a_model_trains_with_no_labels_and_says_so(answers):
    assert any("No pairs were labelled" in note for note in train(PEOPLE, answers).notes)


def test_rankings_come_back_with_their_names_and_ids():
    rankings = aggregate(RANKS, method="mean-rank").rankings

    assert rankings.select("query", "candidate", "rank", "candidate_id").head(2).rows() == [
        ("Ada Lovelace", "ada lovelace", 1, "c1"),
        ("Ada Lovelace", "Ada Smith", 2, "c2"),
    ]


def test_rankings_train_a_name_matcher_that_saves_and_loads(tmp_path):
    candidates = RANKS.drop("worker", "rank").unique(maintain_order=True)
    matcher = train(candidates, RANKS)
    matcher.save(tmp_path / "names")

    scored = load_model(tmp_path / "names").match_names(candidates)

    assert scored.equals(match_names(candidates, tmp_path / "names"))
    assert scored["score"][0] > scored["score"][2]


def test_match_names_keeps_the_callers_frame():
    pairs = pd.DataFrame({"query": ["Ann", "Ann"], "candidate": ["Ann", None], "n": [1.5, 2]}, index=[7, 9])

    scored = match_names(pairs, "levenshtein")

    assert scored["score"].to_dict() == {7: 1, 9: 0}
    assert scored.drop(columns="score").equals(pairs)


def test_own_scores_are_judged_beside_the_built_in_matchers_and_may_cover_more_pairs():
    backwards = RANKS.select("query", "candidate", score="rank").unique()
    extra = pl.DataFrame({"query": ["Nobody"], "candidate": ["Else"], "score": [1]})

    results = evaluate_matchers(RANKS, scores={"backwards": pl.concat([backwards, extra])})

    assert results.matchers.select("matcher", "spearman").row(-1) == ("backwards", pytest.approx(-1))
    assert "backwards: Rows about pairs that are not among the candidates were left out: 1." in results.notes


def test_a_simulation_keeps_to_its_budget_and_draws_both_designs():
    results = simulate(PEOPLE, truth_column="entity", design="random", budget=7, hit_size=4)

    assert results.answers.select("worker", "hit").n_unique() == 7
    assert results.answers["simulated"].all()
    assert set(results.curve["design"]) == {"adaptive", "random"}
    assert "simulated workers" in results.charts["curve"]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: aggregate(VOTES, PEOPLE.head(11)), "answers: Row 11: no item has the id '12'"),
        (lambda: aggregate(VOTES, pl.concat([PEOPLE] * 2)), "items: Row 13: the id '1' is a duplicate"),
        (lambda: aggregate(VOTES, method="em"), "majority"),
        (lambda: aggregate(VOTES, block_column="town"), "Give the items too"),
        (lambda: train(PEOPLE.clear(), VOTES), "items: The file is empty"),
        (lambda: simulate(PEOPLE), "needs the truth"),
        (lambda: simulate(PEOPLE, truth_column="entity", hit_size=1), "from 2 to 50"),
        (lambda: load_model(b"junk"), "not a Crowdlink model"),
    ],
)
def test_bad_input_names_its_argument_and_its_cause(call, message):
    with pytest.raises(InputError, match=message):
        call()


def test_every_public_name_exists_and_none_needs_django_or_pandas():
    code = """
import sys
sys.modules["django"] = sys.modules["pandas"] = None
import crowdlink
print(len([getattr(crowdlink, name) for name in crowdlink.__all__]))
print(crowdlink.aggregate(b"worker,left,right,same\\nw,a,b,1").pairs.height)
"""
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)

    assert (run.stderr, run.stdout) == ("", f"{len(crowdlink.__all__)}\n1\n")


def test_a_misspelt_duplicate_free_source_is_refused_and_not_ignored():
    people = PEOPLE.with_columns(source=pl.Series(["abt", "buy"] * 6))

    with pytest.raises(InputError, match=r"No item has the source 'Abt'\. The sources are 'abt', 'buy'"):
        aggregate(VOTES, people, duplicate_free=["Abt"])


def test_functions_that_return_a_bare_table_warn_of_what_the_reader_noted():
    model, titled = train(PEOPLE), b"Our list\n\n"
    calls = [
        lambda: match_names(titled + b"query,candidate\nAda,Adah\n"),
        lambda: model.score_pairs(PEOPLE, titled + b"left,right\n1,2\n"),
        lambda: model.link(titled + b"id,name,town\n1,Ada Lovelace,London\n", PEOPLE),
    ]

    for call in calls:
        with pytest.warns(UserWarning, match="the rows above it as a title"):
            assert len(call())
