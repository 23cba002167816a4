import gzip
import io
import tracemalloc
import zipfile

import polars as pl
import pytest
import xlsxwriter

from labeling.errors import InputError
from labeling.tables import limits
from labeling.tables.reader import read_table

MB = limits.MB


def refused(content, message):
    """The reader refuses the file, having held little of it in memory."""
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match=message):
            read_table(content)
        return tracemalloc.get_traced_memory()[1] < 150 * MB
    finally:
        tracemalloc.stop()


def test_an_upload_that_is_too_large_is_refused_unread(tmp_path):
    with (path := tmp_path / "big.csv").open("wb") as file:
        file.truncate(limits.UPLOAD_BYTES + 1)

    assert refused(path, "larger than the limit of 512 MB")


def test_a_gzip_that_unpacks_to_too_much_is_refused_whatever_it_claims(monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 3 * MB)
    part = gzip.compress(b"id,name\n" * (MB // 8))

    assert refused(part * 200, "Unpacked, the file is larger")


def test_a_zip_that_unpacks_to_too_much_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", MB)
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.html", " " * 2 * MB)

    assert refused(content, "Unpacked, the file is larger")


@pytest.mark.parametrize("start", [b"id,text\n1,", b'{"text": "'])
def test_an_endless_row_is_refused(start):
    assert refused(gzip.compress(start) + gzip.compress(b"x" * MB) * 200, "longer than the limit of 32 MB")


def test_line_breaks_inside_quotes_do_not_hide_a_row_of_endless_cells():
    assert refused(gzip.compress(b"id,text\n") + gzip.compress(b'"\n",' * (MB // 4)) * 60, "more columns than")


@pytest.mark.parametrize("form", ["csv", "parquet", "ndjson"])
def test_a_row_of_several_long_cells_is_refused(monkeypatch, form):
    monkeypatch.setattr(limits, "ROW_BYTES", 300_000)
    monkeypatch.setattr(limits, "CELL_CHARACTERS", 200_000)
    frame = pl.DataFrame({name: ["short", "line\n" * 20_000] for name in "abcd"})
    getattr(frame, f"write_{form}")(content := io.BytesIO())

    assert refused(content, "Row [23] is longer than the limit")


@pytest.mark.parametrize("template", ["id,%s\n1,a\n", '{"%s": 1}'])
def test_a_long_column_name_is_refused(template):
    assert refused((template % ("n" * 256)).encode(), "longer than the limit of 255 characters")


@pytest.mark.parametrize("template", ["id,text\n1,%s\n", 'id,text\n1,"%s"\n', '\n{"text": "%s"}'])
def test_a_cell_that_is_too_long_is_refused_with_its_row(template):
    assert refused((template % ("x" * (limits.CELL_CHARACTERS + 1))).encode(), "Row 2 has a cell longer")


@pytest.mark.parametrize("depth", [limits.JSON_DEPTH + 1, 200_000])
def test_deep_json_is_refused(depth):
    assert refused(b'{"id": 1, "a": ' + b"[" * depth + b"]" * depth + b"}", "Row 1 is nested deeper")


def test_too_many_columns_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "COLUMNS", 50)
    names = [f"c{n}" for n in range(limits.COLUMNS + 1)]

    assert refused(f"{','.join(names)}\n{','.join(names)}\n".encode(), "more columns than the limit")
    assert refused("".join(f'{{"{name}": 1}}\n' for name in names).encode(), "more columns than the limit")


def test_too_many_rows_are_refused_even_if_they_are_empty(monkeypatch):
    monkeypatch.setattr(limits, "ROWS", 1000)
    pl.DataFrame({"id": [1] * 1001}).write_parquet(parquet := io.BytesIO())

    for content in (b"name\n" + b"1\n" * 1001, b"\n" * 2000, b'{"id": 1}\n' * 1001, parquet):
        assert refused(content, "more rows than the limit")


@pytest.mark.parametrize(("corner", "message"), [("M1000", "spans more cells"), ("XFD1000000", "more memory")])
def test_a_sheet_with_two_far_apart_cells_is_refused(monkeypatch, corner, message):
    monkeypatch.setattr(limits, "SHEET_CELLS", 10_000)
    with xlsxwriter.Workbook(content := io.BytesIO()) as workbook:
        sheet = workbook.add_worksheet()
        sheet.write("A1", "id")
        sheet.write(corner, "x")

    assert refused(content, message)
