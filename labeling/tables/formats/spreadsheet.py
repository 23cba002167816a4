"""Excel workbooks."""

import re
import zipfile
from collections.abc import Iterator
from itertools import islice
from typing import IO

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum
from xlsxwriter.utility import xl_cell_to_rowcol

from labeling.errors import InputError
from labeling.tables import limits
from labeling.tables.cells import as_text
from labeling.tables.header import Row, grid_tables
from labeling.tables.table import Table, listed, quoted

# Only cells with content: a formatted empty cell closes its own tag.
FILLED_CELL = re.compile(rb""" r=["']([A-Za-z]{1,7})(\d{1,10})["'][^<>/]*>""")


def read_spreadsheet(stream: IO[bytes], archive: zipfile.ZipFile, sheet: str) -> Iterator[Table]:
    for entry in archive.infolist():
        if "sheet" in entry.filename.lower():
            _check_extent(archive, entry)
    stream.seek(0)
    try:
        workbook = CalamineWorkbook.from_filelike(stream)
        names = [
            about.name
            for about in workbook.sheets_metadata
            if about.typ == SheetTypeEnum.WorkSheet and about.visible == SheetVisibleEnum.Visible
        ]
        if sheet and sheet not in names:
            raise InputError(f"The workbook has no sheet {quoted(sheet)}. It has {listed(names)}.")
        sheets = (workbook.get_sheet_by_name(name, load_merged_cells=False) for name in ([sheet] if sheet else names))
        # A cover sheet holds a few notes in one column, so the largest table is the one that was meant.
        chosen = max(sheets, key=lambda one: (one.width > 1, one.height), default=None)
    except CalamineError as error:
        raise InputError(f"The workbook cannot be read: {error}. Save it again as xlsx or CSV.") from None
    if chosen is None or chosen.start is None:
        raise InputError("The file is empty.")
    notes = [f"Only the largest sheet, {quoted(chosen.name)}, was read."] if names[1:] and not sheet else []
    for table in grid_tables(_row_batches(chosen)):
        yield table.noting(*notes)


def _row_batches(sheet: CalamineSheet) -> Iterator[list[Row]]:
    rows = iter(sheet.iter_rows())
    while batch := [list(map(as_text, row)) for row in islice(rows, limits.BATCH_ROWS // sheet.width + 100)]:
        yield list(batch)


def _check_extent(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> None:
    """Calamine holds the whole rectangle of a sheet, so two far-apart cells could fill the memory."""
    height = width = 0
    tail = b""
    with archive.open(entry) as xml:
        while chunk := xml.read(limits.MB):
            if found := FILLED_CELL.findall(tail + chunk):
                letters, rows = map(set, zip(*found, strict=True))
                height = max(height, *map(int, rows))
                width = max(width, *(xl_cell_to_rowcol(name.decode().upper() + "1")[1] + 1 for name in letters))
            if height * width > limits.SHEET_CELLS:
                raise InputError(f"A sheet spans more cells than the limit of {limits.SHEET_CELLS:,}. Save it as CSV.")
            tail = chunk[-200:]
