import json

import numpy as np
import polars as pl
import pytest

from aggregation.maths.pairs.methods import PAIR_METHODS
from aggregation.maths.pairs.votes import Votes
from labeling.maths.items import Items
from learning.engine.report import compare_methods, comparison
from learning.engine.workflow import Workflow
from learning.maths.model import MODEL_METHODS
from tests.learning.maths.pages.namesakes import items_of, pages, votes_on

FRAME = pages(each=12)
ITEMS, VOTES, GOLD = items_of(FRAME), votes_on(FRAME), FRAME.select("id", "entity")


def report_on(items=ITEMS, votes=VOTES, **options):
    report = compare_methods(Workflow(items, votes), **options)
    assert json.loads(json.dumps(report, allow_nan=False)) == report
    return report


def small_project():
    """No content. Ann is right about all three pairs, and Bob about two."""
    items = Items.from_frame(pl.DataFrame({"id": list("abc")}), [])
    rows = [("ann", "1", item, group) for item, group in zip("abc", "112", strict=True)]
    rows += [("bob", "1", item, group) for item, group in zip("abc", "123", strict=True)]
    answers = pl.DataFrame(rows, schema=["worker", "hit", "item", "group"], orient="row")
    return items, Votes.from_frame(answers, items.ids)


@pytest.mark.parametrize(("gold", "against"), [(GOLD, "gold"), (None, "consensus")])
def test_every_method_stands_beside_the_baseline_and_the_report_says_against_what(gold, against):
    report = report_on(gold=gold)
    for part, methods in ((report["consensus"], PAIR_METHODS), (report["models"], MODEL_METHODS)):
        assert part["against"] == against
        assert against in part["explanation"]
        assert [row["method"] for row in part["rows"]] == [*methods, "no-votes"]
        assert part["rows"][0]["auc"] > 0.7
        assert all(row["curve"][-1][0] == 1 for row in part["rows"])
    assert [block["block"] for block in report["blocks"]] == (["Ada Quill", "Ben Marsh"] if gold is not None else [])
    assert [dot["id"] for dot in report["map"]] == ITEMS.ids.to_list()


def test_no_model_is_tried_on_an_item_that_it_was_trained_on(monkeypatch):
    trained, tried = set(), set()
    train, applying = Workflow.train, Workflow.applying
    monkeypatch.setattr(Workflow, "train", lambda flow, method: trained.update(flow.items.ids) or train(flow, method))
    monkeypatch.setattr(Workflow, "applying", lambda model, new, to: tried.update(new.ids) or applying(model, new, to))
    assert report_on(gold=GOLD)["models"]["items"] == len(tried) == len(ITEMS) - len(trained)
    assert not trained & tried


def test_gold_that_has_nothing_to_do_with_the_items_scores_at_chance():
    report = report_on(gold=GOLD.with_columns(pl.col("entity").shuffle(seed=0)))
    assert [row["auc"] for row in report["consensus"]["rows"]] == pytest.approx([0.5] * 6, abs=0.1)


@pytest.mark.parametrize(
    "gold",
    [
        pl.DataFrame({"id": list("abc"), "entity": list("xxy")}),
        pl.DataFrame({"left": list("bab"), "right": list("acc"), "same": [True, False, False]}),
    ],
)
def test_worker_and_consensus_accuracy_are_exact_with_either_kind_of_gold(gold):
    report = report_on(*small_project(), gold=gold)
    (block,) = report["blocks"]
    assert block["workers"] == [
        {"worker": "ann", "votes": 3, "accuracy": 1},
        {"worker": "bob", "votes": 3, "accuracy": 0.6667},
    ]
    assert (block["pairs"], block["majority"]) == (3, 0.6667)
    assert "The items have no content, so the models cannot be compared." in report["notes"]


def test_gold_that_helped_to_make_the_results_is_left_out():
    gold = pl.DataFrame({"id": list("abc"), "entity": list("xxy")})
    report = report_on(*small_project(), gold=gold, left_out=np.array([0]))
    assert (report["consensus"]["pairs"], report["blocks"][0]["pairs"]) == (1, 1)
    assert "is not used to score" in report["notes"][0]


def test_a_large_project_is_sampled_with_its_matches(monkeypatch):
    monkeypatch.setattr(comparison, "MOST_PAGES", 36)
    monkeypatch.setattr(comparison, "MOST_DOTS", 10)
    report = report_on(gold=GOLD)
    assert report["notes"][0] == "The methods are compared on 36 of the 72 items."
    assert (report["consensus"]["items"], len(report["map"])) == (36, 10)
    assert report["consensus"]["matches"] > 150


@pytest.mark.parametrize("count", [0, 1, 5])
def test_with_no_votes_the_report_says_what_it_cannot_compare(count):
    report = report_on(ITEMS.take(np.arange(count)), Votes.none(count))
    assert (report["consensus"], report["models"], len(report["map"]), len(report["notes"])) == (None, None, count, 2)
