import contextlib
import csv
import datetime
import gzip
import io
import json
import random
import re
import zipfile

import pandas as pd
import polars as pl
import pytest
import xlsxwriter

from labeling.errors import InputError
from labeling.tables.reader import File, preview, read_table

HEADER = ["id", "name", "zip"]
ROWS = [["007", "José Muñoz", "00501"], ["8", 'Zoë "Z", Müller', "0"], ["9", "Ann; O’Brien", ""]]
RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]


def as_csv(rows=(HEADER, *ROWS), **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def as_xlsx(**sheets):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"default_date_format": "yyyy-mm-dd"}) as workbook:
        for name, rows in sheets.items():
            sheet = workbook.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return content.getvalue()


def as_parquet(frame):
    frame.write_parquet(content := io.BytesIO())
    return content.getvalue()


def as_zip(files):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


VARIANTS = {
    **{name: as_csv().encode(name) for name in ("utf-8", "utf-8-sig", "utf-16", "utf-16-be")},
    "cp1252": File(as_csv().encode("cp1252"), encoding="cp1252"),
    **{f"separator {sep!r}": as_csv(delimiter=sep).encode() for sep in ";\t|"},
    **{f"line end {end!r}": as_csv(lineterminator=end).encode() for end in "\n\r"},
    "all quoted": as_csv(quoting=csv.QUOTE_ALL).encode(),
    "excel's hint": ("sep=;\n" + as_csv(delimiter=";")).encode(),
    "title": ("Customers, January\n\n" + as_csv()).encode(),
    "padded title": as_csv([["Title", "Customers", ""], ["", "", ""], HEADER, *ROWS], delimiter=";").encode(),
    "empty rows": as_csv([[], HEADER, ROWS[0], [], [" ", "", ""], *ROWS[1:], []]).encode(),
    "empty last column": as_csv([[*row, ""] for row in (HEADER, *ROWS)]).encode(),
    "spaces in the header": as_csv([[" id", "name ", " zip "], *ROWS]).encode(),
    "gzip": gzip.compress(as_csv().encode()),
    "zip": as_zip({"a/people.csv": as_csv(), "__MACOSX/._people.csv": "x"}),
    "json": json.dumps(RECORDS, indent=2).encode(),
    "wrapped json": json.dumps({"count": 3, "items": RECORDS}).encode(),
    "json lines": "\n\n".join(json.dumps(record, ensure_ascii=False) for record in RECORDS).encode("utf-16"),
    "xlsx": as_xlsx(People=[HEADER, *ROWS]),
    "xlsx with a cover": as_xlsx(Notes=[["Read me"]] * 9, People=[["Customers"], [], HEADER, *ROWS]),
    "parquet": as_parquet(pl.DataFrame(RECORDS)),
    "gzipped parquet": gzip.compress(as_parquet(pl.DataFrame(RECORDS))),
    "polars": pl.DataFrame(RECORDS),
    "pandas": pd.DataFrame(RECORDS).set_index("id"),
}


@pytest.mark.parametrize("variant", VARIANTS)
def test_every_ordinary_form_of_a_table_gives_the_cells_as_typed(variant):
    assert read_table(VARIANTS[variant]).cells.to_dicts() == RECORDS


@pytest.mark.parametrize(
    ("encoding", "name"),
    [("cp1251", "Иван Петров"), ("cp1256", "محمد عبد الله"), ("cp932", "山田太郎 すずき"), ("cp1250", "Lech Wałęsa")],
)
def test_excels_code_pages_of_other_locales_are_read_and_named(encoding, name):
    table = read_table(f"id;name\r\n1;{name}\r\n".encode(encoding))

    assert table.cells["name"].to_list() == [name]
    assert name.encode(encoding).decode(re.search(r"read as (\S+),", table.notes[0])[1]) == name
    assert f"'{name.split()[-1]}'" in table.notes[0]


@pytest.mark.parametrize("encoding", ["cp1252", "mac-roman"])
@pytest.mark.parametrize("name", ["Renée Dupont", "Jörg Müller", "João Silva", "Hélène Lefèvre", "François Roy"])
def test_one_accent_in_a_short_western_file_is_enough(encoding, name):
    content = f"id,name\r\n1,Ada Byron\r\n2,{name}\r\n".encode(encoding)

    assert read_table(content).cells["name"][-1] == name


def test_the_first_accent_may_come_late_in_a_large_file():
    text = "id,name\n" + "1,plain\n" * 30_000 + "2,Renée Müller\n"

    for encoding in ("utf-8", "cp1252"):
        assert read_table(text.encode(encoding)).cells["name"][-1] == "Renée Müller"


def test_a_named_encoding_is_obeyed_or_fails_with_advice():
    assert read_table(File("name\nè\n".encode("cp850"), encoding="cp850")).cells.item() == "è"
    with pytest.raises(InputError, match="Save it as UTF-8"):
        read_table(File(b"name\n\xe8\n", encoding="utf-8"))
    with pytest.raises(InputError, match="no text encoding called 'rot13'"):
        read_table(File(b"name\na\n", encoding="rot13"))


def test_a_megabyte_cell_with_quotes_and_line_breaks_is_read():
    cell = 'He said, "yes";\r\n' * 62_000

    table = read_table(as_csv([["id", "text"], ["1", cell], ["2", "x"]]).encode())

    assert table.cells["text"].to_list() == [cell, "x"]
    assert table.rows.to_list() == [2, 3]


def test_quoted_rows_that_straddle_batches_are_whole():
    rows = [[str(n), f"a\n{n}" if n % 9000 < 3000 else "plain"] for n in range(30_000)]

    assert [list(row) for row in read_table(as_csv([["id", "text"], *rows]).encode()).cells.rows()] == rows


def test_a_json_list_longer_than_one_read_is_whole():
    records = [{"id": str(n), "text": "é" * 500} for n in range(3000)]

    assert read_table(json.dumps(records).encode()).cells.to_dicts() == records


def test_a_space_after_every_separator_is_part_of_it():
    assert read_table(b'id, name\n1, "Lee, Jo"\n2," Bo"\n').cells.rows() == [("1", "Lee, Jo"), ("2", " Bo")]


def test_typed_formats_give_the_text_that_was_typed():
    from_json = read_table(b'{"a": 1.50, "b": 12345678901234567890, "c": null, "d": true, "e": ["x"]}\n{"A": 0}')
    from_sheet = read_table(as_xlsx(One=[list("abcd"), [7, 1.5, datetime.date(2024, 1, 2), False]]))
    from_pandas = read_table(pd.DataFrame({"a": [1, None], "b": ["x", "y"], "c": pd.array([3, None], "Int64")}))

    assert from_json.cells.rows() == [("1.50", "12345678901234567890", "", "true", '["x"]'), ("0", "", "", "", "")]
    assert from_sheet.cells.rows() == [("7", "1.5", "2024-01-02", "false")]
    assert from_pandas.cells.rows() == [("1", "x", "3"), ("", "y", "")]


def test_a_sheet_can_be_named_and_its_rows_are_numbered_as_excel_shows_them():
    book = as_xlsx(Big=[HEADER, *ROWS], Small=[[], [], ["", "id", "name"], ["", "1", "Ada"]])

    table = read_table(File(book, sheet="Small"))

    assert (table.cells.to_dicts(), table.rows.to_list()) == ([{"id": "1", "name": "Ada"}], [4])


def test_saved_pages_become_text_with_a_block_for_each_folder():
    page = "<title> Ann’s  page</title><script>alert(1)</script><p>Caf<b>é</b> owner</p><p>Two &amp; three"
    files = {
        "all/Ann_Lee/1.html": page.encode("cp1252"),
        "all/Ann_Lee/1_files/frame.html": "<p>advert",
        "all/Bo Li/1.htm": "<!-- saved from url=(0019)https://example.org/ --><p>王",
    }

    assert read_table(as_zip(files)).cells.rows() == [
        ("Ann_Lee/1.html", "Ann Lee", "", "Ann’s page", "Café owner\nTwo & three"),
        ("Bo Li/1.htm", "Bo Li", "https://example.org/", "", "王"),
    ]


def test_a_preview_does_not_parse_the_rest():
    assert len(preview(b"id,name\n" + b"1,Ada\n" * 50_000 + b"broken\n", rows=5)) == 5


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "The file is empty."),
        (b"\n ,\n", "The file is empty."),
        (b"id,name\n", "no rows of data"),
        (b"[]", "no rows of data"),
        (b"id,name\n1,Ada\n\n2,Bo,extra\n", "Row 4 has too many cells: 3 where the header has 2"),
        (b"id,name\n1,Ada,x\n2,Bo,y\n", "Row 2 has too many cells"),
        (b"id,name,zip\n1,Ada,1\n2,Bo\n", "Row 3 has too few cells"),
        (b'id,name\n1,"Ada\n2,Bo\n', "Row 2 has a quote that is not closed"),
        (b"id,Name,name\n1,a,b\n", "Two columns are called 'name'"),
        (b'{"id": 1}\n\n{"id": 2,,}\n{"id": 3}\n', "Row 3 is not valid JSON"),
        (b'{"id": 1}\n[2]\n', "Row 2 is not a JSON object"),
        (b'[{"id": 1}, {"id": 2}', "the file ends too early"),
        (b'# note\n{"id": 1, "a": 2}\n{"id": 2, "a": 3}\n', "Row 1 is not valid JSON"),
        (b'{"id": {"0": 1}, "name": {"0": "Ada"}}', "one for each row"),
        (VARIANTS["gzip"][:-12], "damaged or cut short"),
        (VARIANTS["parquet"][:-12], "damaged or cut short"),
        (VARIANTS["xlsx"][:-50], "damaged or cut short"),
        (as_zip({"a.csv": "x", "b.csv": "y"}), "saved web pages"),
        (b"%PDF-1.7 ...", "not a table"),
        (bytes(range(8)) * 99, "not CSV"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_broken_file_gets_a_message_that_names_the_cause(content, message):
    with pytest.raises(InputError, match=message):
        read_table(content)


@pytest.mark.parametrize("variant", ["utf-16", "all quoted", "gzip", "zip", "json", "xlsx", "parquet"])
def test_a_file_with_random_bytes_changed_is_read_or_refused_but_never_crashes(variant):
    rng, outcomes = random.Random(1), []
    for _ in range(20):
        content = bytearray(VARIANTS[variant])
        content[rng.randrange(len(content))] = rng.randrange(256)
        with contextlib.suppress(InputError):
            outcomes.append(read_table(bytes(content)).cells)

    assert all(set(cells.dtypes) == {pl.String} and cells.height for cells in outcomes)


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize("odd", ['7,"a ""b"", c",""', '7,5" disk,', '7,"two\nlines",x', ",,", "\ufeff7, a ,'=1", ""])
def test_a_row_far_down_a_long_file_is_read_as_it_is_near_the_top(odd, ending):
    def read(place):
        lines = [f"{number},name {number},town" for number in range(10, 9000)]
        lines.insert(place, odd)
        return read_table(ending.join(["id,name,town", *lines, ""]).encode())

    top, far = read(200), read(8000)

    assert far.cells.sort("id").equals(top.cells.sort("id"))
    assert far.rows[-1] == top.rows[-1] == 8992


def test_no_format_lets_a_nul_character_through():
    frame = pl.DataFrame({"id": ["1", "\0"], "name": ["A\0da", ""]})
    text = File(as_csv([frame.columns, *frame.rows()]).encode(), encoding="utf-8")

    for source in (frame, as_parquet(frame), frame.write_ndjson().encode(), text):
        assert read_table(source).cells.rows() == [("1", "Ada")]
