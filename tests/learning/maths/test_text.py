import numpy as np
import polars as pl

from learning.maths.text import CELL_LETTERS, Cells, Tokenizer


def plain(texts):
    cells = Cells.of(texts.to_frame())
    return pl.Series([cells.take(np.array([row])).text.tobytes().decode() for row in range(len(cells))])


def tokenizer(*cells):
    return Tokenizer(Cells.of(pl.DataFrame({"text": cells})))


def test_case_accents_script_and_punctuation_are_folded():
    texts = pl.Series(["  Zoë NÚÑEZ-García ", "Иван Петров", "AB-12/c"])
    assert plain(texts).to_list() == ["zoe nunez garcia ", "ivan petrov ", "ab 12 c "]
    assert texts[1] == "Иван Петров"


def test_a_cell_with_no_letter_or_digit_is_blank():
    assert plain(pl.Series(["", " - ", "a", None])).to_list() == ["", "", "a ", ""]


def test_a_huge_cell_is_cut():
    assert len(plain(pl.Series(["x" * 100_000]))[0]) == CELL_LETTERS + 1


def test_cells_lie_row_by_row_and_can_be_taken_by_row():
    cells = Cells.of(pl.DataFrame({"a": ["one", "", "three"], "b": ["1", "2 2", ""]}))
    assert cells.text.tobytes() == b"one 1 2 2 three "
    assert cells.take(np.array([2, 0])).text.tobytes() == b"three one 1 "


def test_a_code_in_two_words_has_the_hash_of_the_code_in_one():
    found = tokenizer("radio AB-12", "ab12")
    assert found.words(2, codes_only=True).hash.tolist() == [found.words().hash[-1]]


def test_no_token_spans_two_records():
    found = tokenizer("ab", "", "cd e")
    assert found.grams(3).cell.tolist() == [0, 0, 2, 2, 2]
    assert found.words(2, across_cells=True).cell.tolist() == [2]
