import datetime
import io
import zipfile

import xlsxwriter

from labeling.tables.reader import read_table


def sheet_of(cells, **options):
    """A column of (value, number format), away from the sheet's corner."""
    with xlsxwriter.Workbook(content := io.BytesIO(), options) as workbook:
        workbook.add_worksheet("Cover")
        sheet = workbook.add_worksheet("Data")
        sheet.write_row(2, 27, ["id", "value"])
        for row, (value, code) in enumerate(cells, 3):
            sheet.write(row, 27, row)
            arguments = value if isinstance(value, tuple) else (value,)
            sheet.write(row, 28, arguments[0], workbook.add_format({"num_format": code}), *arguments[1:])
    return content


def test_the_zeros_that_a_format_shows_in_front_are_kept():
    cells = {
        (501, "00000"): "00501",
        (123456, "00000"): "123456",
        (5011234, "00000\\-0000"): "00501-1234",
        (612345678, '0#" "##" "##" "##" "##'): "06 12 34 56 78",
        (1234.5, "#,##0.00"): "1234.5",
        (1234, "0.00"): "1234",
        (7, "0%"): "7",
        (("=500+1", 501), "00000"): "00501",
    }

    assert read_table(sheet_of(cells)).cells["value"].to_list() == list(cells.values())


def test_a_date_before_1900_is_a_date():
    days = (datetime.date(1815, 12, 10) - datetime.date(1899, 12, 30)).days

    table = read_table(sheet_of([(days, "yyyy-mm-dd"), (days, 14), (days, "0"), (36526, 14)]))

    assert table.cells["value"].to_list() == ["1815-12-10", "1815-12-10", str(days), "2000-01-01"]
    assert table.notes[-1].endswith("may be a day out: AC4, AC5.")


def test_errors_and_formulas_that_were_never_calculated_are_named():
    written = zipfile.ZipFile(sheet_of([(("=1/0", "#DIV/0!"), ""), (("=A1", 987), ""), (("=A2", "text"), "")]))
    with zipfile.ZipFile(content := io.BytesIO(), "w") as changed:
        for name in written.namelist():
            changed.writestr(name, written.read(name).replace(b"<v>987</v>", b"<v></v>"))

    table = read_table(content)

    assert table.cells["value"].to_list() == ["", "", "text"]
    assert [note.split()[0] + note.rpartition(":")[2] for note in table.notes[1:]] == ["Cells AC4.", "Formulas AC5."]
