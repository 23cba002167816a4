from dataclasses import replace

import numpy as np
import polars as pl
import pytest

from aggregation.maths.pairs.auto import fit_votes
from aggregation.maths.pairs.votes import Votes
from benchmarks.people import people
from labeling.maths.guide import Guide
from labeling.maths.items import Items
from learning.maths.evidence import Evidence, pair_evidence
from learning.maths.records import extending, scorer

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


@pytest.fixture(scope="module")
def as_if_large():
    def evidence(items):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(scorer, "SMALL_TABLE", 100)
            return Evidence.from_arrays(pair_evidence(items).to_arrays())

    return evidence


@pytest.mark.parametrize("is_large", [True, False])
def test_old_pairs_keep_their_scores_and_new_rows_find_their_matches(earlier, is_large, as_if_large):
    earlier = as_if_large(items_of(TABLE.head(570))) if is_large else earlier

    before, after = odds(TABLE.head(570), earlier), odds(TABLE, pair_evidence(items_of(TABLE), earlier=earlier))

    old = set(TABLE["id"].head(570))
    assert {pair: value for pair, value in after.items() if set(pair) <= old} == before
    afresh = {pair: value for pair, value in odds(TABLE, pair_evidence(items_of(TABLE))).items() if pair not in before}
    sure = {pair for pair, value in afresh.items() if value > 2}
    found = {pair for pair, value in after.items() if value > 0 and pair not in before}
    assert len(sure) > 10
    assert sure <= found <= {pair for pair, value in afresh.items() if value > -2}


def test_a_large_table_is_read_only_around_its_new_rows(as_if_large, monkeypatch):
    earlier = as_if_large(items_of(TABLE.head(570)))
    read, reading = [], extending._AsBefore.reading
    monkeypatch.setattr(extending._AsBefore, "reading", lambda self, items: read.append(items) or reading(self, items))

    pair_evidence(items_of(TABLE.head(573)), earlier=earlier)

    assert 3 < max(map(len, read)) < 30


def test_in_a_large_table_a_row_finds_one_that_came_after_the_first_run_though_rows_and_blocks_have_gone(as_if_large):
    def blocked(frame):
        return Items.from_frame(frame, TABLE.drop("id", "entity").columns, block="block")

    table = TABLE.with_columns(block=pl.when(pl.int_range(pl.len()) < 10).then(pl.lit("a")).otherwise(pl.lit("b")))
    twins = table[[20, 580]].with_columns(id="twin of " + pl.col("id"), phone=pl.lit(""))
    second = pair_evidence(blocked(table[5:]), earlier=as_if_large(blocked(table.head(570))))

    third = pair_evidence(blocked(last := pl.concat([table[10:], twins])), earlier=second)

    assert third.basis["changed"] == (len(TABLE) - 570) + 5
    found = odds(last.drop("block"), third)
    assert all(found[table["id"][row], f"twin of {table['id'][row]}"] > 0 for row in (20, 580))


def test_a_blank_row_can_be_added_to_a_large_table(as_if_large):
    blank = TABLE.head(1).with_columns(pl.lit("").alias(name) for name in TABLE.columns).with_columns(id=pl.lit("x"))
    earlier = as_if_large(items_of(TABLE))

    later = pair_evidence(items_of(table := pl.concat([TABLE, blank])), earlier=earlier)

    assert odds(table, later) == odds(TABLE, earlier)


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


def test_a_further_source_or_a_new_name_for_one_changes_no_old_score():
    def from_sources(frame, *names):
        sources = pl.Series("source", np.repeat(names, [300, 270, len(frame) - 570][: len(names)]))
        return Items.from_frame(frame.with_columns(sources), TABLE.drop("id", "entity").columns, source="source")

    first = pair_evidence(from_sources(TABLE.head(570), "crm", "shop"))

    second = pair_evidence(from_sources(TABLE, "the crm", "shop", "fair"), earlier=first)

    assert second.basis["changed"] == len(TABLE) - 570
    assert odds(TABLE.head(570), first).items() <= odds(TABLE, second).items()
    assert pair_evidence(from_sources(TABLE, "all", "all", "fair"), earlier=first).basis["changed"] == 0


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


def test_rows_that_were_added_stay_latecomers_and_an_edited_one_is_none(earlier):
    def edited(table, row):
        return table.with_columns(table["phone"].clone().scatter(row, "555-0000000"))

    second = pair_evidence(items_of(edited(TABLE.head(580), 3)), earlier=earlier)
    third = pair_evidence(items := items_of(edited(TABLE[1:590], 574)), earlier=second)

    assert set(items.ids.filter(third.latecomers)) == set(TABLE["id"][570:590])


def test_added_rows_do_not_move_the_weights_by_which_old_rows_are_grouped(earlier):
    before = fit_votes(Votes.none(570), earlier).partition
    alone = items_of(TABLE.head(570)).ids.filter(before.sizes[before.labels] == 1).head(30)
    copies = TABLE.filter(pl.col("id").is_in(alone.implode())).with_columns(id="copy of " + pl.col("id"))
    later = pair_evidence(items_of(pl.concat([TABLE.head(570), copies])), earlier=earlier)

    assert fit_votes(Votes.none(600), later).partition.weights == before.weights
    assert fit_votes(Votes.none(600), replace(later, basis={})).partition.weights != before.weights
