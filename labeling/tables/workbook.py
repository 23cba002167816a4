"""Writing xlsx. XlsxWriter makes the workbook, and polars the rows: cell by cell, they take ten times as long."""

import io
import re
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path

import polars as pl

from labeling.errors import InputError
from labeling.tables import limits

SHEET = "xl/worksheets/sheet1.xml"
SHEET_ROWS = 1_048_576
CELL_CHARACTERS = 32_767
OTHER_FORMATS = "Choose CSV, JSON Lines or Parquet."
# Characters that XML cannot hold are written `_xHHHH_`, so text of that form needs its own underscore escaped.
UNWRITABLE = (*range(9), 11, 12, *range(14, 32), 0xFFFE, 0xFFFF)
LIKE_AN_ESCAPE = r"_(x[0-9A-Fa-f]{4})"
ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", "\r": "&#13;"} | {chr(c): f"_x{c:04X}_" for c in UNWRITABLE}


def write_workbook(batches: Iterable[pl.DataFrame], path: Path) -> None:
    # Imported here, since every command would otherwise wait for it.
    import xlsxwriter

    with xlsxwriter.Workbook(empty := io.BytesIO(), {"in_memory": True}) as workbook:
        workbook.add_worksheet().freeze_panes(1, 0)
    with zipfile.ZipFile(empty) as parts, zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as whole:
        for name in parts.namelist():
            if name != SHEET:
                whole.writestr(name, parts.read(name))
        before, after = re.sub(rb"<dimension [^>]*>", b"", parts.read(SHEET)).split(b"<sheetData/>")
        with whole.open(SHEET, "w") as sheet:
            sheet.write(before + b"<sheetData>")
            size = 0
            for rows in _rows(batches):
                if (size := size + sheet.write(rows)) > limits.UNPACKED_BYTES:
                    raise InputError(f"The table is too large for a workbook. {OTHER_FORMATS}")
            sheet.write(b"</sheetData>" + after)


def _rows(batches: Iterable[pl.DataFrame]) -> Iterator[bytes]:
    done = 0
    for batch in batches:
        if not done:
            yield _xml(pl.DataFrame({name: [name] for name in batch.columns}), 0)
            done = 1
        if done + batch.height > SHEET_ROWS:
            raise InputError(f"Excel holds at most {SHEET_ROWS:,} rows. {OTHER_FORMATS}")
        for part in batch.iter_slices(5000):
            yield _xml(part, done)
            done += part.height


def _xml(rows: pl.DataFrame, done: int) -> bytes:
    for column in rows.select(pl.col(pl.String)):
        _check_lengths(column, done)
    start = pl.format('<row r="{}">', pl.int_range(done + 1, done + 1 + rows.height))
    cells = (_cell(pl.col(name), dtype).fill_null("<c/>") for name, dtype in rows.schema.items())
    return rows.select(pl.concat_str(start, *cells, pl.lit("</row>")).str.join()).item().encode()


def _cell(value: pl.Expr, dtype: pl.DataType) -> pl.Expr:
    """Text goes in as a string, which a spreadsheet never runs."""
    if dtype == pl.Boolean:
        return pl.format('<c t="b"><v>{}</v></c>', value.cast(pl.Int8))
    if dtype.is_numeric():
        return pl.when(value.is_finite()).then(pl.format("<c><v>{}</v></c>", value))
    text = (
        value.cast(pl.String).replace("", None).str.replace_all(LIKE_AN_ESCAPE, "_x005F_${1}").str.replace_many(ESCAPES)
    )
    return pl.format('<c t="inlineStr"><is><t xml:space="preserve">{}</t></is></c>', text)


def _check_lengths(column: pl.Series, done: int) -> None:
    for at in (column.str.len_bytes() > CELL_CHARACTERS).arg_true():
        # Excel counts an emoji as two characters.
        if len(column[at].encode("utf-16-le")) > 2 * CELL_CHARACTERS:
            raise InputError(
                f"Row {done + at + 1} has a cell longer than the {CELL_CHARACTERS:,} characters that Excel holds. "
                + OTHER_FORMATS
            )
