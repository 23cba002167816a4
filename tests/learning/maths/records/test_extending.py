from dataclasses import replace

import numpy as np
import polars as pl
import pytest

from benchmarks.people import people
from labeling.maths.guide import Guide
from labeling.maths.items import Items
from learning.maths.evidence import Evidence, pair_evidence
from learning.maths.records import extending

TABLE = people(620, seed=3).unique(pl.exclude("id"), maintain_order=True, keep="first").head(600)


def items_of(frame):
    return Items.from_frame(frame, frame.drop("id", "entity").columns)


def odds(frame, evidence):
    ids = items_of(frame).ids
    sides = (ids.gather(side) for side in (evidence.pairs.left, evidence.pairs.right))
    return dict(zip(zip(*sides, strict=True), evidence.prior.tolist(), strict=True))


@pytest.fixture(scope="module")
def earlier():
    return Evidence.from_arrays(pair_evidence(items_of(TABLE.head(570))).to_arrays())


@pytest.mark.parametrize("small_table", [100, 5000])
def test_old_pairs_keep_their_scores_and_new_rows_find_their_matches(earlier, small_table, monkeypatch):
    monkeypatch.setattr(extending, "SMALL_TABLE", small_table)

    before, after = odds(TABLE.head(570), earlier), odds(TABLE, pair_evidence(items_of(TABLE), earlier=earlier))

    old = set(TABLE["id"].head(570))
    assert {pair: value for pair, value in after.items() if set(pair) <= old} == before
    afresh = {pair: value for pair, value in odds(TABLE, pair_evidence(items_of(TABLE))).items() if pair not in before}
    sure = {pair for pair, value in afresh.items() if value > 2}
    found = {pair for pair, value in after.items() if value > 0 and pair not in before}
    assert len(sure) > 10
    assert sure <= found <= {pair for pair, value in afresh.items() if value > -2}


def test_a_large_table_is_read_only_around_its_new_rows(earlier, monkeypatch):
    monkeypatch.setattr(extending, "SMALL_TABLE", 100)
    read, reading = [], extending._AsBefore.reading
    monkeypatch.setattr(extending._AsBefore, "reading", lambda self, items: read.append(items) or reading(self, items))

    pair_evidence(items_of(TABLE.head(573)), earlier=earlier)

    assert 3 < len(read[0]) < 30


def test_a_row_that_is_gone_takes_its_pairs_along_and_a_copy_is_known_as_one(earlier):
    table = pl.concat([TABLE[1:570], TABLE[5].with_columns(id=pl.lit("copy"))])

    evidence, ids = pair_evidence(items_of(table), earlier=earlier), items_of(table).ids

    assert evidence.basis["changed"] == 1
    assert odds(table, evidence)[TABLE["id"][5], "copy"] > 0
    assert len(set(evidence.copies[ids.is_in([TABLE["id"][5], "copy"]).to_numpy()])) == 1
    assert len(set(evidence.copies)) == len(set(pair_evidence(items_of(table)).copies))


@pytest.mark.parametrize(
    "items",
    [
        items_of(TABLE.head(400)),
        items_of(TABLE.drop("phone")),
        replace(items_of(TABLE), guide=Guide(column_types={"phone": "text"})),
    ],
    ids=["many rows", "columns", "types"],
)
def test_after_a_larger_change_the_table_is_read_afresh(earlier, items):
    assert np.array_equal(pair_evidence(items, earlier=earlier).prior, pair_evidence(items).prior)


def test_small_changes_add_up(earlier):
    first = pair_evidence(items_of(TABLE[60:570]), earlier=earlier)

    assert first.basis["changed"] == 60
    assert pair_evidence(items_of(TABLE[120:570]), earlier=first).basis["changed"] == 0


def test_a_new_time_stamp_in_every_row_changes_no_score():
    may, june = (TABLE.with_columns(last_updated=pl.lit(day)) for day in ("2026-05-01", "2026-06-01"))
    first = pair_evidence(items_of(may.slice(1)))

    second = pair_evidence(items_of(june), earlier=first)

    assert second.basis["changed"] == 1
    assert odds(may.slice(1), first).items() <= odds(june, second).items()
