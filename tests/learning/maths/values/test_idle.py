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
from learning.maths.values.idle import with_idle_marked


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


def idle_in(frame):
    return [column.name for column in with_idle_marked(Values.of(frame)).columns if column.is_idle]


@pytest.mark.parametrize("beside", [[], ["born"]])
def test_a_remark_hides_no_match_in_a_narrow_table(beside):
    name = pl.concat_str("given_name", "surname", separator=" ")
    frame = people(600, faults=0.1, seed=5).select("id", "entity", *beside, name=name)
    plain, remarked = RecordSet.of(frame), with_orders(frame, "remark")
    renamed = RecordSet.of(frame.with_columns(c3=with_orders(frame, "remark").items.content["remark"]))

    scores = [pairwise(each.truth, unanswered(each).entities.labels).f1 for each in (plain, remarked, renamed)]

    assert min(scores) > scores[0] - 0.03 > 0.5


@pytest.mark.parametrize("copied", [0, 30])
@pytest.mark.parametrize("header", ["c4", "title"])
def test_the_titles_of_one_album_are_no_remarks(header, copied):
    random = np.random.default_rng(0)

    def phrases(count):
        return made_up_words(random, count, 3000) + " " + made_up_words(random, count, 3000)

    albums = pl.DataFrame({"artist": phrases(150), "album": phrases(150), "label": made_up_words(random, 150, 90)})
    tracks = pl.concat([albums] * 3).with_columns(phrases(450).alias(header))

    assert idle_in(pl.concat([tracks, tracks.head(copied)])) == []


def test_namesakes_are_not_taken_for_twins():
    random = np.random.default_rng(0)
    columns = {name: made_up_words(random, 2000, 900) for name in ("town", "job", "club")}
    name = made_up_words(random, 2000, 40) + " " + made_up_words(random, 2000, 200)

    assert idle_in(pl.DataFrame({"full name": name, **columns})) == []


def test_households_are_not_taken_for_twins():
    homes = people(200, duplicates=0, seed=5).select("surname", "street", "postcode", "phone")
    members = people(400, duplicates=0, seed=6).select("given_name", "born", mobile="phone")

    assert idle_in(pl.concat([homes, homes]).hstack(members)) == []
