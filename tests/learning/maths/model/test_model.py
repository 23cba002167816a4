import polars as pl
import pytest
from scipy.special import logit

from aggregation.maths.pairs.votes import Votes
from labeling.errors import InputError
from labeling.maths.arrays import Pairs
from labeling.maths.items import Items
from learning.engine.workflow import Workflow
from tests.learning.maths.tables import CONTACTS, every_pair, items_of

ITEMS = items_of(CONTACTS)


@pytest.fixture(scope="module")
def model():
    return Workflow(ITEMS, Votes.none(len(ITEMS))).train()


def test_it_clusters_items(model):
    assert Workflow.applying(model, ITEMS).entities.labels.tolist() == [0, 0, 1, 2, 3, 3, 4]


def test_columns_may_come_in_another_order_and_case_and_among_others(model):
    other = {"notes": ["x"] * 7, " PHONE": CONTACTS["phone"], "Street": CONTACTS["street"], "Name": CONTACTS["name"]}
    pairs = every_pair(ITEMS)
    assert model.score_pairs(items_of(other), pairs).tolist() == model.score_pairs(ITEMS, pairs).tolist()


def test_a_missing_column_is_named(model):
    with pytest.raises(InputError, match="these items have no 'street', 'phone'"):
        _ = Workflow.applying(model, items_of({"name": CONTACTS["name"]})).entities


def test_reasons_name_the_columns_that_agree_and_differ(model):
    items = items_of(
        {name: [*cells, cells[2] if name != "phone" else "909-876-5030"] for name, cells in CONTACTS.items()}
    )
    reasons = dict(model.explain(items, Pairs.of([2], [7]))[0])
    assert min(reasons["name agrees"], reasons["street agrees"]) > 0 > reasons["phone differs"]


def test_reasons_add_up_to_the_score_less_the_base_rate(model):
    evidence = model.evidence(ITEMS, only=Pairs.of([0, 4], [1, 5]))
    told = model.scorer.contributions(evidence.features).sum(axis=1) + model.scorer.weights[0]
    assert told == pytest.approx(logit(model.score_pairs(ITEMS, evidence.pairs)), abs=1e-3)


def test_an_unknown_method_is_refused_with_the_choices():
    with pytest.raises(InputError, match=r"no model method 'best'\. Choose from auto, lpp"):
        Workflow(ITEMS, Votes.none(len(ITEMS))).train("best")


def test_items_with_no_content_are_refused():
    with pytest.raises(InputError, match="no column of content"):
        Workflow(Items.from_frame(pl.DataFrame({"id": ["a", "b"]}), []), Votes.none(2)).train()
