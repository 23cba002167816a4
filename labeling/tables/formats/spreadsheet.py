"""Excel workbooks, read through `sheet_process`."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Generator, Iterator
from contextlib import closing
from typing import IO, Any

import polars as pl

from labeling.errors import InputError, listed, quoted
from labeling.tables import limits
from labeling.tables.grid import grid_tables
from labeling.tables.table import Table


def read_spreadsheet(stream: IO[bytes], sheet: str, header: int | None) -> Iterator[Table]:
    with closing(_messages(stream, sheet)) as messages:
        about = next(messages)
        if sheet and sheet not in about["names"]:
            raise InputError(f"The workbook has no sheet {quoted(sheet)}. It has {listed(about['names'])}.")
        if about["cells"] > limits.SHEET_CELLS:
            raise InputError(f"The sheet spans more cells than the limit of {limits.SHEET_CELLS:,}. Save it as CSV.")
        guessed = len(about["names"]) > 1 and not sheet
        notes = [f"Only the largest sheet, {quoted(about['chosen'])}, was read."] if guessed else []
        for table in grid_tables(map(pl.Series, messages), header):
            yield table.noting(*notes, *about["notes"])


def _messages(stream: IO[bytes], sheet: str) -> Generator[Any, None, None]:
    command = [sys.executable, "-P", "-m", "labeling.tables.formats.sheet_process", json.dumps(sheet[:100])]
    env = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    with tempfile.TemporaryFile() as copy:
        stream.seek(0)
        shutil.copyfileobj(stream, copy)
        copy.seek(0)
        copy.flush()
        with subprocess.Popen(command, stdin=copy, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, env=env) as child:
            try:
                size = 0
                for line in child.stdout or ():
                    limits.check_unpacked(size := size + len(line))
                    if line.endswith(b"\n"):
                        yield json.loads(line)
                if child.wait():
                    raise InputError(
                        "The workbook is damaged, or needs more memory than the limit of "
                        f"{limits.SHEET_MEMORY_BYTES // limits.MB:,} MB. Save it again, or as CSV."
                    )
            finally:
                child.kill()
