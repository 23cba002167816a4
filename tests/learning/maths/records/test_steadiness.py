import numpy as np
import polars as pl

from benchmarks.people import made_up_words
from learning.maths.records.steadiness import Steadiness
from learning.maths.records.vocabulary import Vocabulary, buckets
from learning.maths.text import Cells, Tokenizer


def mentions():
    """Each of 60 towns has a plant of one of three firms. Any row may name any department."""
    random = np.random.default_rng(0)
    towns = made_up_words(random, 600, 100_000).unique(maintain_order=True).to_list()[:60]
    firms, units = ["Acme", "Bolt", "Corvex"], ["Sales", "Legal", "Stores", "Research"]
    return [f"{firms[town % 3]} {unit} {towns[town]}" for town in range(60) for unit in random.permutation(units)[:3]]


def steadiness_of(texts, words):
    cells = Cells.of(pl.DataFrame({"text": texts}))
    found = Steadiness.unpack(Steadiness.of(cells, Vocabulary.of(cells)).pack())
    return found[buckets(Tokenizer(Cells.of(pl.DataFrame({"text": words}))).words())]


def test_a_firms_name_is_steady_though_it_is_commoner_than_a_department():
    firm, department, unseen = steadiness_of(mentions(), ["Acme", "Legal", "Zebra"])
    assert (firm, unseen) == (1, 1)
    assert department < 0.15


def test_the_order_of_the_rows_changes_nothing():
    texts, words = mentions(), ["Acme", "Sales", "Legal", "Stores", "Research"]
    assert steadiness_of(texts[::-1], words).tolist() == steadiness_of(texts, words).tolist()


def test_copies_of_a_row_do_not_vouch_for_its_words():
    assert steadiness_of(mentions() * 3, ["Legal"]) < 0.15


def test_in_a_table_where_no_word_recurs_every_word_is_steady():
    assert steadiness_of(["Ann Lee", "Bob Ray", ""], ["Ann", "Ray"]).tolist() == [1, 1]
