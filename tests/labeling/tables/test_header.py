import polars as pl
import pytest

from labeling.errors import InputError
from labeling.tables.reader import File, read_table
from labeling.tables.writers import stream_table
from tests.labeling.tables.test_reader import as_csv, as_xlsx

PEOPLE = ["Ada Byron", "Bo Lindqvist", "Cy Okafor", "Di Moreau", "Ed Tanaka", "Flo Petrov", "Gus Haddad", "Hal Ruiz"]
TOWNS = ["Leeds", "Malmö", "Lagos", "Lyon", "Kobe", "Sofia", "Beirut", "Cádiz"]
TABLES = {
    "with numbers": [["No", "Person", "Town"], *([f"K{n}", PEOPLE[n], TOWNS[n]] for n in range(8))],
    "only words": [["Trade", "Person", "Town"], *(["Baker", PEOPLE[n], TOWNS[n % 4]] for n in range(8))],
}
SAVED = {"csv": lambda rows: as_csv(rows).encode(), "xlsx": lambda rows: as_xlsx(Sheet=rows)}


@pytest.fixture(params=TABLES)
def rows(request):
    return [list(row) for row in TABLES[request.param]]


@pytest.fixture(params=SAVED)
def saved(request):
    return SAVED[request.param]


def read(content, **options):
    cells = read_table(File(content.encode() if isinstance(content, str) else content, **options)).cells
    return [cells.columns, *map(list, cells.rows())]


def test_a_row_of_words_that_headers_use_is_data(rows):
    rows[0][1], rows[5] = "Full name", ["ID", "Name", "Text"]

    assert read(as_csv(rows)) == rows


@pytest.mark.parametrize("remarks", [range(1, 9), [4]])
def test_a_column_with_no_heading_is_kept(rows, saved, remarks):
    wide = [[*row, "call back" if at in remarks else ""] for at, row in enumerate(rows)]

    assert read(saved(wide)) == [[*rows[0], "unnamed column 4"], *wide[1:]]


@pytest.mark.parametrize(
    "title", [[["Members", "", ""]], [["Report", "Members", ""], ["Date", "2025-03-01", ""], ["", "", ""]]]
)
def test_a_title_is_left_out(rows, saved, title):
    assert read(saved([*title, *rows])) == rows


def test_a_title_as_wide_as_the_table_is_asked_about():
    content = as_csv([["Members", "Spring", "Final"], [], *TABLES["with numbers"]])

    with pytest.raises(InputError, match=r"Is the header row 1 \('Members, Spring, Final'\) or row 3"):
        read(content)
    assert read(content, header=3) == TABLES["with numbers"]


def test_a_wide_title_with_no_gap_is_asked_about_but_a_word_among_numbers_is_not():
    rows = [[name, "unknown" if at == 0 else f"555 01{at}"] for at, name in enumerate(PEOPLE)]

    with pytest.raises(InputError, match="Set the header to 1 or 2"):
        read(as_csv([["Members", "Spring", "Final"], *TABLES["with numbers"]]))
    assert read(as_csv([["Person", "Phone"], *rows]))[1:] == rows


def test_a_list_under_a_documented_heading_keeps_every_comma():
    assert read("url\nhttps://a.example/1,2\nhttps://a.example/3,4\n")[1] == ["https://a.example/1,2"]


def test_a_file_with_no_header_is_asked_about_and_loses_no_row(saved):
    rows = TABLES["with numbers"][1:]

    with pytest.raises(InputError, match=r"Is row 1 \('K0, Ada Byron, Leeds'\) a header"):
        read(saved(rows))
    assert read(saved(rows), header="none") == [["column 1", "column 2", "column 3"], *rows]


@pytest.mark.parametrize(
    "first",
    [["Ivy Novak", "Brno"], ["Cher", "Paris"], ["Ivy Novak", "Cape Town"], ["Jo", "Leeds"]],
)
def test_a_first_row_of_plain_words_that_could_be_data_is_asked_about(saved, first):
    with pytest.raises(InputError, match="a header, or data"):
        read(saved([first, *zip(PEOPLE, TOWNS, strict=True)]))


@pytest.mark.parametrize("header", [["Full name", "City"], ["wer", "woher"], ["Kunde", "Ort"], ["query", "Other"]])
def test_two_signs_make_a_row_of_plain_words_the_header(saved, header):
    rows = [header, *map(list, zip(PEOPLE, TOWNS[:4] * 2, strict=True))]

    assert read(saved(rows)) == rows


@pytest.mark.parametrize("first", [["Company", "Phone"], ["Rivers", "Stone"]])
def test_words_that_headers_use_count_no_more_than_others(first):
    with pytest.raises(InputError, match="a header, or data"):
        read(as_csv([first, *zip(TOWNS, reversed(TOWNS), strict=True)]))


def test_a_header_that_is_only_just_evident_is_pointed_out(saved):
    (note,) = read_table(saved([["Full name", "City"], *zip(PEOPLE, TOWNS[:4] * 2, strict=True)])).notes

    assert note.startswith("Row 1 ('Full name, City') was taken as the header.")
    assert read_table(saved(TABLES["with numbers"])).notes == ()


@pytest.mark.parametrize("first", [["Adidas"], ["IKEA"], ["de Vries"], ["Ivy Novak", "unknown"], ["Ivy Novak", "n/a"]])
def test_one_odd_value_does_not_make_a_header(first):
    with pytest.raises(InputError, match="a header, or data"):
        read(as_csv([first, *([name, f"555 01{at}"][: len(first)] for at, name in enumerate(PEOPLE))]))


def test_a_title_with_no_figure_in_it_is_not_a_heading_of_titles_that_have_some():
    with pytest.raises(InputError, match="a header, or data"):
        read("\n".join(["Oak Desk", *(f"Steel Desk Lamp {at}0 W" for at in range(9))]))


def test_two_cells_above_a_table_of_words_are_a_title():
    assert read(as_csv([["Report:", "Members"], *TABLES["only words"]])) == TABLES["only words"]


LISTS = {
    "names": PEOPLE,
    "surnames first": [", ".join(reversed(name.split())) for name in PEOPLE],
    "a few commas": [f"{town} Tools{', Inc.' * (at % 3 == 0)}" for at, town in enumerate(TOWNS)],
    "a semicolon": [*PEOPLE, "Ivy;Jo"],
    "a quote": ['"Red" Adair', *PEOPLE],
}


@pytest.mark.parametrize("entries", LISTS.values(), ids=LISTS)
def test_a_list_with_one_entry_a_line_loses_none(entries):
    whole = [[entry] for entry in entries]

    with pytest.raises(InputError, match="a header, or data"):
        read("\n".join(entries))
    assert read("\n".join(entries), header="none") == [["name"], *whole]
    assert read("\n".join(["Name", *entries])) == [["Name"], *whole]
    assert read("\n".join(["Our list", "", "Name", *entries])) == [["Name"], *whole]
    assert read("\n".join(["supplier", *entries])) == [["supplier"], *whole]
    assert read("\n".join(["Our Suppliers", *entries]), header=1) == [["Our Suppliers"], *whole]


def test_a_list_of_links_with_no_header_is_a_column_of_urls():
    assert read("https://a.example/1,2\nhttps://b.example/", header=0, separator="none")[0] == ["url"]


def test_a_line_of_totals_is_kept_and_pointed_out():
    table = read_table(b"name,town,sum\nTotal,Paris,5\nShell,London,7\nTotal:,,12\n")

    assert (len(table), [note[:30] for note in table.notes]) == (3, ["Row 4 looks like a line of tot"])


def test_a_separator_can_be_named():
    assert read("a,b:c\n1,2:3\n", separator=":") == [["a,b", "c"], ["1,2", "3"]]


@pytest.mark.parametrize("separator", "\t|")
@pytest.mark.parametrize(
    "odd", [{2: '"Bo', 6: 'Disc 7"'}, {2: '"Bo" Lind'}, {8: '"Hal'}, {1: '"Ada'}, {2: '"Bo', 3: 'Cy"'}]
)
def test_an_export_that_quotes_nothing_keeps_its_quotes_and_rows(rows, separator, odd):
    for at, text in odd.items():
        rows[at][1] = text

    assert read("".join(separator.join(row) + "\n" for row in rows)) == rows


def test_a_tsv_that_does_quote_keeps_its_line_breaks(rows):
    rows[2][2], rows[3][1] = 'Two\nlines, "so"', "A\ttab"

    assert read(as_csv(rows, delimiter="\t")) == rows


def test_stray_quotes_in_a_csv_that_would_swallow_rows_are_refused(rows):
    rows[2][1], rows[6][1] = '"Bo', 'Disc 7"'

    with pytest.raises(InputError, match="Row 3 opens a quote that closes on a later line"):
        read(content := "".join(",".join(row) + "\n" for row in rows))
    assert "Row 3 has a cell whose lines" in read_table(File(content.encode(), separator="comma")).notes[-1]


@pytest.mark.parametrize(
    "lines", ['1,"Bo\n2,Disc 7"', '"Bo,1\nDisc 7",2', 'Ada Byron,"Leeds\nBo Lind,Lyon"', '1, "Bo\n2, Disc 7"']
)
def test_stray_quotes_on_two_rows_of_two_cells_are_refused(lines):
    with pytest.raises(InputError, match="Row 2 opens a quote that closes on a later line"):
        read(f"id,{' ' * (', ' in lines)}name\n{lines}\n")


def test_a_cell_of_two_lines_with_a_comma_is_one_cell_and_our_own_exports_are_never_in_doubt():
    rows = [["id", "address"], ["1", "1 High St\nLeeds,LS1"]]
    like_rows = pl.DataFrame({"id": ["1", "4"], "name": ["Bo\n2,Cy\n3,Di", ""]})

    assert read(as_csv(rows)) == rows
    assert read_table(b"".join(stream_table(like_rows))).cells.equals(like_rows)


def test_any_row_of_a_mechanical_turk_file_may_end_early():
    rows = [["HITId", "Answer.same", "Approve", "Reject"], ["H1", "yes", "x", ""], ["H2", "no", "x", ""], ["H3", "no"]]

    assert read(as_csv(rows)) == [*rows[:3], ["H3", "no", "", ""]]


def test_rows_may_end_at_their_last_value_if_that_is_the_files_way(rows):
    header = [*rows[0], "Approve", "Reject"]

    assert read(as_csv([header, *rows[1:]])) == [header, *([*row, "", ""] for row in rows[1:])]


@pytest.mark.parametrize(
    ("options", "message"),
    [({"header": "top"}, "number of its row"), ({"header": 99}, "Row 99 cannot be"), ({"separator": "::"}, "one char")],
)
def test_a_bad_option_is_named(options, message):
    with pytest.raises(InputError, match=message):
        read("id,name\n1,Ada\n", **options)


def test_a_first_entry_that_recurs_is_data_but_a_repeated_header_is_still_one():
    with pytest.raises(InputError, match="or to none"):
        read("\n".join(["atlanta", "atlanta", *["santa monica"] * 9]))
    assert read(as_csv(TABLES["with numbers"] * 2))[0] == TABLES["with numbers"][0]


def test_a_new_label_above_a_few_categories_is_enough():
    rows = [["Full Name", "Town"], *([f"{PEOPLE[n % 8]}{'a' * n}", TOWNS[n % 3]] for n in range(40))]

    assert read(as_csv(rows)) == rows


@pytest.mark.parametrize("row", [["Ada Byron", "Leeds"], ["12", "7.5"]])
def test_numbered_headings_are_headings(row):
    assert read(as_csv([["Q1", "Q2"], row, row[::-1]])) == [["Q1", "Q2"], row, row[::-1]]


def test_a_first_row_with_a_blank_cell_is_no_title_of_a_doubtful_header():
    rows = [["", "1"], ["Ivy Novak", "B"], *([name, str(at + 2)] for at, name in enumerate(PEOPLE))]

    with pytest.raises(InputError, match="Is the header row 1"):
        read(as_csv(rows))


def test_a_header_that_is_narrower_than_its_rows_is_among_the_answers():
    with pytest.raises(InputError) as asked:
        read(as_xlsx(Sheet=[["Person"], *zip(PEOPLE, TOWNS, reversed(PEOPLE), strict=True)]))

    assert asked.value.answers == (1, 2, "none")


def test_a_code_with_other_letters_than_those_below_it_is_data():
    rows = [["Rivers", "KD-979"], *([name, f"{name[:2]}-48{at}"] for at, name in enumerate(PEOPLE))]

    with pytest.raises(InputError, match="a header, or data"):
        read(as_csv(rows))


@pytest.mark.parametrize(
    "rows",
    [
        [["Ada Byron", "Cape Town"], ["Cher", "Leeds"], ["Sting", "Lyon"]],
        [["Oak Desk"], ["Arlo X12 Floor Lamp"]],
        [["Ann Block", "Block"], *zip(PEOPLE, TOWNS, strict=True)],
        [["Worker", "Left"], ["Baker", "Lyon"], ["Nurse", "Kobe"]],
        [["ID"], ["NY"], ["TX"]],
        [["Budi", "id"], ["Anne", "fr"], ["Sven", "sv"]],
        [["France", "Paris"], ["Spain", "Madrid"], ["Peru", "Lima"]] * 20,
    ],
    ids=["few rows", "one title", "a surname", "parts of two layouts", "a state", "a language", "whole rows recur"],
)
def test_a_first_row_that_stands_out_by_chance_is_asked_about(rows):
    with pytest.raises(InputError, match="a header, or data"):
        read(as_csv(rows))


@pytest.mark.parametrize(
    "header", [["Name", "Town"], ["ID", "Town"], ["Left", "Right"], ["block", "Town"], ["wer", "wo"]], ids=",".join
)
def test_a_documented_header_or_one_in_another_case_needs_only_two_rows(header):
    rows = [header, ["Cher", "Leeds"], ["Sting", "Lyon"]]

    assert read(as_csv(rows)) == rows


def test_a_documented_table_of_letters_is_found_under_a_title():
    rows = [["id", "entity"], ["ab", "xy"], ["cd", "xy"]]

    assert read(as_csv([["Checked in May"], *rows])) == rows
