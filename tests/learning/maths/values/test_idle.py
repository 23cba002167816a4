import numpy as np
import polars as pl
import pytest

from aggregation.maths.metrics import pairwise
from aggregation.maths.pairs.votes import Votes
from benchmarks.people import made_up_words, people
from benchmarks.record_sets import RecordSet
from learning.engine.workflow import Workflow
from learning.maths.model import load_model
from learning.maths.values import Values


def with_orders(frame, *columns):
    random, rows = np.random.default_rng(0), len(frame)
    made = {
        "remark": made_up_words(random, rows, 2000) + " " + made_up_words(random, rows, 200),
        "status": made_up_words(random, rows, 4),
        "clerk": made_up_words(random, rows, 30),
        "ordered": pl.Series(random.integers(19_000, 20_000, rows)).cast(pl.Date).cast(pl.String),
        "total": pl.Series(random.uniform(5, 500, rows).round(2)).cast(pl.String),
    }
    return RecordSet.of(frame.with_columns(made[name].alias(name) for name in columns))


def unanswered(records):
    return Workflow(records.items, Votes.none(len(records.items)))


@pytest.mark.parametrize("columns", [["remark"], ["remark", "status", "clerk", "ordered", "total"]])
def test_columns_about_something_else_hide_no_matches_and_are_named(columns):
    records = with_orders(people(600, faults=0.1, seed=5), *columns)
    flow = unanswered(records)

    assert pairwise(records.truth, flow.entities.labels).f1 > 0.95
    assert any(", ".join(map(repr, columns)) in note for note in flow.notes)


def test_a_model_remembers_them_for_a_table_too_small_to_show_it():
    records = with_orders(people(600, faults=0.1, seed=5), "remark", "status", "ordered", "total")
    model = load_model(unanswered(records).train().to_bytes())
    few = np.flatnonzero(records.truth < 20)

    found = Workflow.applying(model, records.items.take(few)).entities.labels

    assert pairwise(records.truth[few], found).f1 > 0.95


def test_a_remark_parts_nobody_in_a_table_too_narrow_for_twins():
    frame = people(600, faults=0.01, seed=5).select("id", "entity", "phone", name=pl.concat_str("surname", "city"))
    records = with_orders(frame, "remark")

    evidence = unanswered(records).evidence

    veto = evidence.features[records.same(evidence.pairs), evidence.names.index("a detail that parts them")]
    assert (len(veto) > 100, veto.any()) == (True, False)


def test_households_are_not_taken_for_twins():
    homes = people(200, duplicates=0, seed=5).select("surname", "street", "postcode", "phone")
    members = people(400, duplicates=0, seed=6).select("given_name", "born", mobile="phone")

    columns = Values.of(pl.concat([homes, homes]).hstack(members)).columns

    assert [column.name for column in columns if column.is_idle] == []
