from dataclasses import replace

import numpy as np
import polars as pl
import pytest

from aggregation.maths.metrics import pairwise
from aggregation.maths.pairs.votes import Votes
from benchmarks.kinds.companies import companies
from benchmarks.people import made_up_words, people
from benchmarks.record_sets import RecordSet
from benchmarks.tables import careful_answers
from learning.engine.workflow import Workflow
from learning.maths.model import load_model
from learning.maths.planning.rounds import Backlog
from learning.maths.records.conclusions import TWO_LISTS
from learning.maths.records.general import general_links
from tests import worlds
from tests.learning.maths.tables import items_of, persons
from tests.worlds import evidence_for, workflow_of


def unanswered(items):
    return Workflow(items, Votes.none(len(items)))


def after(count, items, truth):
    (flow,) = careful_answers(unanswered(items), truth, (count,))
    return flow


def f1(flow, truth):
    return pairwise(truth, flow.entities.labels).f1


def test_ten_answers_teach_that_the_same_means_a_household_and_the_model_agrees():
    items, _ = persons(1200, duplicates=0, seed=3)
    homes = items.content.select("surname", "street").to_struct().rank("dense").to_numpy().astype(int)
    taught = after(10, items, homes)
    assert f1(unanswered(items), homes) < 0.5
    assert f1(taught, homes) > 0.95
    np.testing.assert_allclose(
        taught.train().evidence(items).prior, taught.resolution.learnt.odds + taught.resolution.learnt.lean, atol=0.01
    )


def test_entities_of_a_hundred_rows_come_together():
    records = RecordSet.of(companies(1000, seed=101))
    assert np.bincount(records.truth).max() > 100
    assert f1(after(20, records.items, records.truth), records.truth) > 0.9


def test_a_source_that_says_nothing_changes_little_and_the_notes_say_so():
    frame = people(800, seed=4)
    channel = pl.Series("source", np.random.default_rng(0).choice(["web", "phone"], len(frame)))
    plain, marked = RecordSet.of(frame), RecordSet.of(frame.with_columns(channel))
    flow = unanswered(marked.items)
    assert f1(flow, marked.truth) == pytest.approx(f1(unanswered(plain.items), plain.truth), abs=0.03)
    assert any("have duplicates of their own: 'phone', 'web'" in note for note in flow.notes)


def test_two_lists_are_found_to_name_each_thing_once_and_the_notes_say_so():
    place = pl.int_range(pl.len()).over("entity")
    records = RecordSet.of(people(800, duplicates=0.6, seed=5).filter(place < 2).with_columns(source=place))
    assert any("seldom name a thing twice: '0', '1'" in note for note in unanswered(records.items).notes)
    assert not any("'0'" in note for note in unanswered(records.items).given(duplicate_free=("0",)).notes)


def copied():
    rows = persons(60, duplicates=0.4, seed=6)[0].content.unique(maintain_order=True)
    which = np.append(np.arange(len(rows)), np.repeat(np.arange(5), 40))
    return items_of(rows[which].to_dict(as_series=False)), which


def test_identical_rows_do_not_fill_a_hit():
    items, which = copied()
    hits = unanswered(items).next_round(Backlog(room=10)).hits
    assert hits
    assert max(len(hit) - len(set(which[hit])) for hit in hits) <= 1


def test_answers_can_say_that_identical_rows_differ():
    items, _ = copied()
    assert np.bincount(unanswered(items).entities.labels).max() > 40
    assert np.bincount(after(20, items, np.arange(len(items))).entities.labels).max() == 1


def test_work_stops_when_answers_are_not_worth_their_price():
    items, truth = persons(3000, seed=7)
    done = after(300, items, truth)
    assert done.votes.n_answers < 100
    assert f1(done, truth) > 0.98


def test_the_preferred_mistake_moves_the_cut():
    flow = unanswered(RecordSet.of(companies(400, seed=102)).items)
    counts = [flow.given(prefer=prefer).entities.count for prefer in ("recall", "balance", "precision")]
    assert counts[0] < counts[1] < counts[2]


def test_a_pairs_reasons_add_up_to_its_score():
    items, truth = persons(400, seed=8)
    model = after(4, items, truth).train()
    evidence = model.evidence(items)
    np.testing.assert_allclose(model.scorer.contributions(evidence.features).sum(axis=1), evidence.prior, atol=1e-3)


def catalogues():
    """Two shops' lists of the same 300 products, which come in ranges of three, in one table with no source."""
    random = np.random.default_rng(0)
    brands, lines, colours = (made_up_words(random, 100, size).to_list() for size in (20, 5000, 5000))
    rows = []
    for number in range(300):
        brand, line, colour = brands[number // 3], lines[number // 3], colours[number % 11]
        about = f"Made by {brand}, with {lines[number // 3 - 1]}/ Free delivery."
        rows += [(f"{brand} {line} - {colour}", about), (f"{colour} {line} in stock".upper(), "")]
    return items_of(dict(zip(("name", "about"), map(list, zip(*rows, strict=True)), strict=True))), np.arange(600) // 2


def test_answers_show_that_a_table_is_two_lists_and_the_model_keeps_that():
    items, truth = catalogues()
    taught = after(10, items, truth)
    assert f1(unanswered(items), truth) < 0.8 < 0.95 < f1(taught, truth)
    assert TWO_LISTS in taught.notes
    model = load_model(taught.train().to_bytes())
    assert f1(Workflow.applying(model, items.take(np.arange(60))), truth[:60]) > 0.95
    np.testing.assert_allclose(
        model.evidence(items).prior, taught.resolution.learnt.odds + taught.resolution.learnt.lean, atol=0.01
    )


def test_an_ordinary_table_is_not_taken_for_two_lists():
    assert TWO_LISTS not in after(10, *persons(400, seed=9)).notes


def test_a_preview_of_a_preference_keeps_the_lean_that_answers_gave_the_cut():
    truth = np.arange(1200) // 3
    evidence = replace(evidence_for(truth, noise=3), links=general_links())
    (taught,) = careful_answers(workflow_of(worlds.items_of(len(truth)), evidence), truth, (10,))
    assert taught.resolution.learnt.lean > 0.5
    for prefer in ("precision", "recall"):
        assert taught.labels_if(prefer).tolist() == taught.given(prefer=prefer).entities.labels.tolist()
