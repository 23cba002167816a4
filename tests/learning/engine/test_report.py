import json

import numpy as np
import polars as pl
import pytest

from aggregation.maths.metrics import pairwise
from aggregation.maths.pairs.methods import PAIR_METHODS
from aggregation.maths.pairs.votes import Votes
from labeling.maths.items import Items
from learning.engine.report import compare_methods
from learning.engine.report.models import compare_models
from learning.engine.report.preferences import previews
from learning.engine.report.reference import ByEntity, reference_of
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


def test_no_model_reads_an_answer_about_an_item_that_it_is_scored_on(monkeypatch):
    read, scored = set(), set()
    train, scores = Workflow.train, ByEntity.scores
    monkeypatch.setattr(
        Workflow, "train", lambda flow, method: read.update(flow.votes.left, flow.votes.right) or train(flow, method)
    )
    monkeypatch.setattr(ByEntity, "scores", lambda *given: scored.update(np.flatnonzero(given[2])) or scores(*given))
    flow = Workflow(ITEMS, VOTES)

    models = compare_models(flow, flow.given(Votes.none(len(ITEMS))), reference_of(GOLD, ITEMS), is_gold=True)

    assert models["items"] == len(scored) == len(ITEMS) - len(read) > 0
    assert not read & scored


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


def test_the_figures_are_those_of_the_whole_table():
    flow, truth = Workflow(ITEMS, VOTES), reference_of(GOLD, ITEMS).labels

    rows = {row["method"]: row["f1"] for row in report_on(gold=GOLD)["consensus"]["rows"]}

    assert rows["auto"] == round(pairwise(truth, flow.entities.labels).f1, 4)
    assert rows["no-votes"] == round(pairwise(truth, flow.given(Votes.none(len(ITEMS))).entities.labels).f1, 4)


def two_shops():
    """The shops agree on names, and each has its own stock numbers."""
    random = np.random.default_rng(0)
    words = ["".join(random.choice(list("abcdefghijklmnop"), 7)) for _ in range(120)]
    rows = [
        (f"{shop}{number}", shop, " ".join(words[3 * number : 3 * number + 3]), "".join(random.choice(list(signs), 3)))
        for number in range(40)
        for shop, signs in (("north", "qrstu"), ("south", "vwxyz"))
    ]
    frame = pl.DataFrame(rows, schema=["id", "shop", "name", "shelf"], orient="row")
    return Items.from_frame(frame, ["name", "shelf"], source="shop")


def test_the_report_tells_what_each_column_says_and_which_never_agrees():
    report = report_on(two_shops(), Votes.none(80))

    name, shelf = report["columns"]
    assert (name["column"], name["in_matches"], name["in_near_misses"], shelf["in_matches"]) == ("name", 1, 0, 0)
    assert name["if_agrees"] > name["if_differs"]
    assert report["notes"][0].startswith("The column shelf never agrees between the sources north and south")
    assert report["models"] is None


def test_the_preview_of_a_preference_is_what_choosing_it_gives():
    flow = Workflow(ITEMS, VOTES[VOTES.answer < 2])
    now = flow.entities.labels

    for preview in previews(flow):
        then = flow.given(prefer=preview["prefer"]).entities.labels
        change = (then[:, None] == then).astype(int) - (now[:, None] == now)
        assert (preview["joined"], preview["parted"]) == ((change > 0).sum() / 2, (change < 0).sum() / 2)
        assert all(change[tuple(ITEMS.codes(pl.Series(ids)))] > 0 for ids in preview["examples"]["joined"])


@pytest.mark.parametrize("count", [0, 1, 5])
def test_with_no_votes_the_report_says_what_it_cannot_compare(count):
    report = report_on(ITEMS.take(np.arange(count)), Votes.none(count))
    assert (report["consensus"], report["models"], len(report["map"]), len(report["notes"])) == (None, None, count, 2)
