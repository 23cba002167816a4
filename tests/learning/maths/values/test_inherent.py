"""A column under a header that explains nothing parts look-alikes if plain duplicates agree in it."""

import numpy as np
import polars as pl
import pytest

from aggregation.maths.pairs.votes import Votes
from benchmarks.record_sets import RecordSet
from learning.engine.workflow import Workflow


def word(rng):
    return "".join(rng.choice(list("bdfgklmnprstaeiou"), 8))


def joined(value, other, *, drifts=False):
    """The shares that are joined, of twelve retyped rows and of twelve that differ only in the last column."""
    rng = np.random.default_rng(0)
    rows = [(f"{word(rng)} {word(rng)}", value(rng)) for _ in range(60)]
    rows += [(name + "e", other(cell) if drifts and at % 2 else cell) for at, (name, cell) in enumerate(rows[:12])]
    rows += [(name, other(cell)) for name, cell in rows[12:24]]
    frame = pl.DataFrame(rows, ["c1", "c2"], orient="row").with_columns(
        id=pl.Series([f"{at:02}" for at in range(len(rows))]), entity=0
    )
    labels = Workflow(RecordSet.of(frame).items, Votes.none(len(rows))).entities.labels
    return (labels[:24] == labels[60:]).reshape(2, -1).mean(axis=1).tolist()


def count(rng):
    return str(rng.integers(1, 200))


@pytest.mark.parametrize(
    ("value", "other"),
    [
        (count, lambda cell: str(int(cell) + 2)),
        (count, lambda cell: f"{cell}a"),
        (lambda rng: f"{rng.integers(1, 13)}{rng.choice(list('ABCD'))}", lambda cell: f"{cell[:-1]}E"),
        (lambda rng: str(rng.integers(1995, 2022)), lambda cell: str(int(cell) + 1)),
        (lambda rng: f"+{rng.integers(1, 24) / 4:.2f}", lambda cell: cell.replace("+", "-")),
        (lambda rng: f"{rng.integers(17, 24)}5/55 R1{rng.integers(5, 9)}", lambda cell: f"{cell[:-1]}9"),
        (lambda rng: f"{rng.uniform(100, 9000):.2f}", lambda cell: f"{float(cell) * 3:.2f}"),
        (lambda rng: f"20{rng.integers(10, 25)}-03-{rng.integers(13, 28)}", lambda cell: cell.replace("-03-", "-10-")),
    ],
    ids=["house", "lettered house", "flat", "vintage", "lens", "tyre", "far amount", "concert"],
)
def test_what_duplicates_agree_in_parts_other_rows(value, other):
    assert joined(value, other) == [1, 0]


def test_a_number_that_changes_among_duplicates_parts_nothing():
    assert joined(count, lambda cell: str(int(cell) + 2), drifts=True) == [1, 1]


def test_a_slightly_other_price_parts_nothing_though_duplicates_agree_in_it():
    assert joined(lambda rng: f"{rng.integers(50, 900)}.99", lambda cell: f"{float(cell) * 1.04:.2f}") == [1, 1]


def entities_among_goods(header, *, slips, copies_keep_it):
    """Twenty goods under six of fifteen labels each, and some copies with a slip."""
    rng = np.random.default_rng(0)
    labels, goods = [word(rng) for _ in range(15)], [f"{word(rng)} {word(rng)}" for _ in range(20)]
    sold = {name: rng.permutation(labels).tolist() for name in goods}
    rows = [(name, label) for name in goods for label in sold[name][:6]]
    rows += [(name + "e", sold[name][0 if copies_keep_it else 6]) for name in goods[:slips]]
    frame = pl.DataFrame(rows, ["item", header], orient="row").with_row_index("id").with_columns(entity=0)
    items = RecordSet.of(frame.cast(pl.String)).items
    return len(set(Workflow(items, Votes.none(len(rows))).entities.labels))


def test_a_column_that_misspelt_copies_keep_completes_the_name():
    assert entities_among_goods("c2", slips=10, copies_keep_it=True) == 120
    assert entities_among_goods("c2", slips=10, copies_keep_it=False) == 20


def test_a_brand_completes_the_name_where_no_slip_shows_it():
    assert entities_among_goods("Brand", slips=0, copies_keep_it=True) == 120
