"""The process that reads one sheet: the workbook on its input, and batches of rows as lines of JSON on its output.

Calamine holds a sheet's whole rectangle, so a tiny workbook can ask for any amount of memory. Here that is capped,
and running out ends only this process.
"""

import json
import sys
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from labeling.tables import limits
from labeling.tables.values import as_text


def messages(wanted: str) -> Iterator[Any]:
    """First an object about the sheets, then the rows."""
    workbook = CalamineWorkbook.from_filelike(sys.stdin.buffer)
    names = [
        about.name
        for about in workbook.sheets_metadata
        if about.typ == SheetTypeEnum.WorkSheet and about.visible == SheetVisibleEnum.Visible
    ]
    sheets = (workbook.get_sheet_by_name(name, load_merged_cells=False) for name in names if wanted in ("", name))
    # A cover sheet holds a few notes in one column, so the largest table is the one that was meant.
    sheet = max(sheets, key=lambda one: (one.width > 1, one.height), default=None)
    height, width = (last + 1 for last in (sheet and sheet.end) or (-1, -1))
    yield {"names": names, "chosen": sheet and sheet.name, "cells": height * width}
    rows = iter(sheet.iter_rows() if sheet and height else ())
    while batch := list(islice(rows, limits.BATCH_ROWS // max(width, 1) + 1)):
        yield [[cell if type(cell) is str else as_text(cell) for cell in row] for row in batch]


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
