import csv
import io
import zipfile

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from labeling.errors import InputError
from labeling.tables.reader import read_table
from labeling.tables.writers import FORMATS, stream_table, write_table

FORMULAS = ["=1+1", "+cmd|x", "-2+3", "@SUM(A1)", "\t=1", " =1", "'=1", "{=A1}", "<r></r></is><f>1+1</f>"]


def written(frame, format="csv"):
    return b"".join(stream_table(frame, format))


def test_no_cell_or_header_of_a_csv_starts_a_formula_and_numbers_stay_numbers():
    content = written(pl.DataFrame({"=name": [*FORMULAS[:7], "-5"], "score": [-0.5] * 8}))

    names, scores = zip(*csv.reader(io.StringIO(content.decode())), strict=True)

    assert names == ("'=name", "'=1+1", "'+cmd|x", "'-2+3", "'@SUM(A1)", "'\t'=1", "' =1", "''=1", "-5")
    assert set(scores[1:]) == {"-0.5"}


@pytest.mark.parametrize("separator", ",;\t")
def test_no_cell_starts_a_formula_wherever_a_spreadsheet_splits(separator):
    texts = ["x;=1+1;", "x\t@SUM(A1)", "x\n-1+1", 'x;"=1"', "x;\r\n =1", "x,=1"]
    content = written(pl.DataFrame({"id": "1", "worker;=2": texts}))

    rows = csv.reader(io.StringIO(content.decode(), newline=""), delimiter=separator)

    assert [cell for row in rows for cell in row if cell.lstrip(' "').startswith(tuple("=+-@"))] == []
    assert read_table(content).cells["worker;=2"].to_list() == texts


def test_a_workbook_holds_no_formula():
    content = written(pl.DataFrame({"id": "1", "name": [*FORMULAS, "<r></r></is><f>1+1</f><is><r></r>"]}), "xlsx")

    assert b"<f>" not in zipfile.ZipFile(io.BytesIO(content)).read("xl/worksheets/sheet1.xml")


@pytest.mark.parametrize("format", FORMATS)
@settings(max_examples=8, deadline=None, derandomize=True, database=None)
@given(st.lists(st.text("'=+-@\t\r\n\", ;1a王_x0D<r>&\\", max_size=8), max_size=20))
def test_any_text_reads_back_unchanged(format, texts):
    frame = pl.DataFrame({"id": "x", "@name": [*texts, *FORMULAS, "_x000D_", "a\x01_x_"]})

    assert read_table(written(frame, format)).cells.equals(frame)


def test_an_apostrophe_stays_in_a_file_that_we_cannot_have_written():
    assert read_table(b"id,name\n1,'=typed\n2,=bare\n").cells["name"].to_list() == ["'=typed", "=bare"]


@pytest.mark.parametrize("format", FORMATS)
def test_batches_make_one_table(format):
    batches = (pl.DataFrame({"id": [str(n)], "name": ["王"]}) for n in range(12))

    assert read_table(written(batches, format)).cells.rows() == [(str(n), "王") for n in range(12)]


def test_other_scripts_are_not_escaped_in_json_lines():
    assert written(pl.DataFrame({"name": ["王"]}), "jsonl") == '{"name":"王"}\n'.encode()


def test_a_cell_that_excel_would_cut_is_refused_and_the_old_file_stays(tmp_path):
    (path := tmp_path / "out.xlsx").write_text("old")

    with pytest.raises(InputError, match="Row 2 has a cell longer than the 32,767"):
        write_table(pl.DataFrame({"text": ["x" * 40_000]}), path)

    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("out.xlsx", "old")]


def test_each_later_batch_of_a_csv_file_is_quoted_as_it_needs():
    batches = [pl.DataFrame({"a, b": [cell], "n": [1]}) for cell in ("x", "y", "p, q", 'say "r"', "=1")]

    assert b"".join(stream_table(batches)) == b'"a, b",n\nx,1\ny,1\n"p, q",1\n"say ""r""",1\n\'=1,1\n'


MARKS = st.text("a1é\u3000 \t\r\n,;\"'=+-@", max_size=4)


@settings(max_examples=500, deadline=None)
@given(MARKS, MARKS)
def test_a_later_batch_is_written_as_carefully_as_the_first(one, other):
    batch = pl.DataFrame({"a": [one], "b": [other], "same": True})

    first, second = stream_table([batch, batch])

    assert first.split(b"\n", 1)[1] == second


@pytest.mark.parametrize("ending", [b"\n", b"\r\n"])
@pytest.mark.parametrize("text", [*FORMULAS, "\u3000=1", "x;-1", "\n", "a, b", "-5", ""])
def test_a_cell_far_down_a_plain_table_is_read_as_it_was_written(text, ending):
    frame = pl.DataFrame({"name": ["ann"] * 25_000 + [text, "bob"], "phone": "020-7946"})
    content = written(frame).replace(b"7946\n", b"7946" + ending)

    assert read_table(content).cells.equals(frame)
