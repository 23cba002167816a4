"""The process that reads one sheet: the workbook on its input, and batches of rows as lines of JSON on its output.

Calamine holds a sheet's whole rectangle, so a tiny workbook can ask for any amount of memory. Here that is capped,
and running out ends only this process.
"""

import io
import json
import sys
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from labeling.tables import limits
from labeling.tables.formats.sheet_display import shown_otherwise
from labeling.tables.values import as_text


def messages(wanted: str) -> Iterator[Any]:
    """First an object about the sheets, then the rows, with a NUL between their cells."""
    content = sys.stdin.buffer.read()
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
    names = [
        about.name
        for about in workbook.sheets_metadata
        if about.typ == SheetTypeEnum.WorkSheet and about.visible == SheetVisibleEnum.Visible
    ]
    sheets = (workbook.get_sheet_by_name(name, load_merged_cells=False) for name in names if wanted in ("", name))
    # A cover sheet holds a few notes in one column, so the largest table is the one that was meant.
    sheet = max(sheets, key=lambda one: (one.width > 1, one.height), default=None)
    height, width = (last + 1 for last in (sheet and sheet.end) or (-1, -1))
    shown, notes = shown_otherwise(zipfile.ZipFile(io.BytesIO(content)), sheet.name) if sheet else ({}, [])
    yield {"names": names, "chosen": sheet and sheet.name, "cells": height * width, "notes": notes}
    if not sheet or not sheet.start:
        return
    rows = enumerate(sheet.iter_rows(), 1)
    while batch := list(islice(rows, limits.BATCH_ROWS // width + 1)):
        for number, row in batch:
            # Calamine leaves out the empty columns on the left.
            for column, text in shown.get(number, ()):
                row[column - sheet.start[1]] = text
        yield [
            "\0".join([cell.replace("\0", "") if type(cell) is str else as_text(cell) for cell in row])
            for _, row in batch
        ]


def main() -> None:
    # Windows has no such module, and macOS refuses the limit.
    with suppress(ImportError, ValueError):
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_AS, (limits.SHEET_MEMORY_BYTES, limits.SHEET_MEMORY_BYTES))
    for message in messages(json.loads(sys.argv[1])):
        print(json.dumps(message))


if __name__ == "__main__":
    main()
