import numpy as np
import polars as pl
import pytest

from aggregation.maths.metrics import pairwise
from aggregation.maths.pairs.votes import Votes
from benchmarks.kinds.companies import companies
from benchmarks.people import made_up_words, mistyped, people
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


def with_idle(frame, count):
    random, rows = np.random.default_rng(1), len(frame)
    clerks = pl.Series(["Mary Hill", "John Ward Jr.", "Peter Cole Sr.", "Susan Park", "David Lane"])
    kinds = [
        lambda: clerks.gather(random.integers(len(clerks), size=rows)),
        lambda: made_up_words(random, rows, 2000) + " " + made_up_words(random, rows, 2000),
        lambda: "R-" + pl.Series(random.integers(10**5, 10**6, rows)).cast(pl.String),
        lambda: pl.Series(random.integers(19_000, 20_000, rows)).cast(pl.Date).cast(pl.String),
        lambda: made_up_words(random, rows, 4),
        lambda: pl.Series(random.integers(40, size=rows)).cast(pl.String),
    ]
    return pl.DataFrame({f"c{at}": kinds[at % len(kinds)]() for at in range(count)}).hstack(frame)


TABLES = {
    "sixty people": lambda: people(60, faults=0.1, seed=5),
    "few duplicates": lambda: people(400, duplicates=0.03, seed=2),
    "names alone": lambda: people(300, faults=0.1, seed=3).select(
        "id", "entity", name=pl.concat_str("given_name", "surname", separator=" ")
    ),
    "regular customers": lambda: people(300, duplicates=0.8, faults=0.1, seed=3).select(
        "id", "entity", name=pl.concat_str("given_name", "surname", separator=" ")
    ),
    "companies": lambda: companies(300, seed=100).select("id", "entity", "name"),
}


@pytest.mark.parametrize("count", [1, 5, 30])
@pytest.mark.parametrize("name", TABLES)
def test_any_number_of_them_under_any_header_costs_little(name, count):
    plain, wide = (RecordSet.of(each) for each in (TABLES[name](), with_idle(TABLES[name](), count)))

    before, after = (pairwise(each.truth, unanswered(each).entities.labels).f1 for each in (plain, wide))

    assert after > before - 0.05 > 0.3


def test_branches_keep_their_addresses_though_the_chain_is_retyped():
    random = np.random.default_rng(0)
    chains = made_up_words(random, 150, 5000) + " " + made_up_words(random, 150, 5000)
    names = pl.concat([chains, mistyped(random, chains, 1, slips_only=True)])
    branches = people(300, duplicates=0, seed=1).select("street", "phone", name=names)

    assert idle_in(branches) == []


def test_a_column_in_which_variants_differ_stays_though_they_outnumber_the_duplicates():
    random = np.random.default_rng(0)
    names = made_up_words(random, 200, 5000) + " " + made_up_words(random, 200, 5000)
    goods = pl.DataFrame({"name": names, "c2": random.choice(["1", "2", "3", "4"], 200)})
    variants = goods.head(40).with_columns(c2=pl.col("c2").replace({"1": "2", "2": "3", "3": "4", "4": "1"}))
    copies = goods.tail(14).with_columns(mistyped(random, names.tail(14).alias("name"), 0.6, slips_only=True))

    assert idle_in(pl.concat([goods, variants, copies])) == []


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
