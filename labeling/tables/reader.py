"""The one reader: a file of any supported format, or a data frame, as a table of text."""

import gzip
import io
import os
import re
import zipfile
import zlib
from collections.abc import Generator, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, fields
from pathlib import Path
from typing import IO, Any, cast

import polars as pl

from labeling.errors import InputError, listed, quoted
from labeling.tables import limits
from labeling.tables.addresses import database_at
from labeling.tables.formats.delimited import read_delimited
from labeling.tables.formats.frames import frame_table, from_pandas, is_pandas, read_parquet
from labeling.tables.formats.json_records import read_json
from labeling.tables.formats.saved_pages import is_page, read_saved_pages, users_files
from labeling.tables.formats.spreadsheet import read_spreadsheet
from labeling.tables.streams import SAMPLE_BYTES, file_encoding, open_text
from labeling.tables.table import Table

# Also after a comment or a code fence: that is broken JSON, and must not pass for CSV.
JSON_START = re.compile(r"""\s*(?:(?:#|//|```).*\n\s*)*(?:\{\s*["'}]|\[\s*[\[\]{"])""")
NOT_ASCII = re.compile(r"[A-Za-z]{0,20}[^\0-\x7f]\w{0,20}")

Source = Any
"""A path, bytes, a seekable binary file, a `File`, a `Table`, or a polars or pandas data frame."""


class NoRowsError(InputError):
    """A file with a header and nothing under it."""


@dataclass(frozen=True)
class File:
    """A file, with what the reader would otherwise work out by itself."""

    content: str | os.PathLike[str] | bytes | IO[bytes]
    encoding: str = ""
    sheet: str = ""
    header: int | str = ""
    """The number of the row that names the columns, or "none"."""
    separator: str = ""
    """One character, "tab", or "none" for one entry a line."""

    def header_row(self) -> int | None:
        told = "" if self.header is None else str(self.header).strip().lower().replace("none", "0")
        if told and not (told.isdecimal() and len(told) < 9):
            raise InputError(f"The header is {quoted(self.header)}. Give the number of its row, or none.")
        return int(told) if told else None


READING = tuple(field.name for field in fields(File))[1:]
"""The options that every door takes, and hands to `File`."""


@contextmanager
def naming(file: object) -> Iterator[None]:
    """Where several files are read, say which one an error is about."""
    try:
        yield
    except InputError as error:
        error.args = (f"{file}: {error}",)
        raise


def read_table(source: Source) -> Table:
    return source if isinstance(source, Table) else Table.joined(read_batches(source))


def preview(source: Source, rows: int = 200) -> Table:
    """The first rows, without parsing the rest."""
    batches: list[Table] = []
    size = 0.0
    with closing(read_batches(source)) as reading:
        for batch in reading:
            batches.append(batch)
            size += batch.cells.estimated_size()
            if sum(map(len, batches)) >= rows or size > limits.ROW_BYTES:
                break
    return Table.joined(batches).head(rows)


def read_batches(source: Source) -> Generator[Table, None, None]:
    """The table in parts, without its empty rows. A later part may have more columns."""
    count = 0
    for batch in _raw_batches(source):
        if len(batch := _tidied(batch)):
            count += len(batch)
            limits.check_rows(count, len(batch.columns))
            yield batch
    if not count:
        raise NoRowsError("The file is empty: it has no rows of data.")


def _tidied(table: Table) -> Table:
    if not len(table):
        return table
    # Bytes are counted at no cost, and characters only if it could matter.
    if table.cells.estimated_size() > limits.CELL_CHARACTERS:
        size = table.cells.select(pl.sum_horizontal(pl.all().str.len_bytes())).to_series()
        large = table.filter(size > limits.CELL_CHARACTERS)
        longest = large.cells.select(pl.max_horizontal(pl.all().str.len_chars())).to_series()
        for row in large.rows.filter(longest > limits.CELL_CHARACTERS):
            raise limits.cell_too_long(row)
        for row in table.rows.filter(size > limits.ROW_BYTES):
            raise limits.row_too_long(row)
    blank = pl.repeat(True, len(table), eager=True)
    for column in table.cells:
        if not (blank := blank & (column.str.strip_chars() == "")).any():
            break
    return table.filter(~blank)


def _raw_batches(source: Source) -> Iterator[Table]:
    if isinstance(source, Table):
        yield source
    elif isinstance(source, pl.DataFrame):
        yield frame_table(source)
    elif database := database_at(source):
        yield database.read()
    elif is_pandas(source):
        yield frame_table(from_pandas(source))
    else:
        file = source if isinstance(source, File) else File(source)
        try:
            with ExitStack() as stack:
                yield from _file_batches(_opened(file, stack), file)
        except (zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, EOFError, NotImplementedError):
            raise InputError("The packed file is damaged or cut short. Pack it again.") from None


def _opened(file: File, stack: ExitStack) -> IO[bytes]:
    stream = io.BytesIO(file.content) if isinstance(file.content, bytes) else file.content
    if isinstance(stream, str | os.PathLike):
        try:
            stream = stack.enter_context(Path(stream).open("rb"))  # noqa: SIM115
        except OSError as error:
            raise InputError(f"The file cannot be opened: {error.strerror}.") from None
    if not stream.seekable():
        stream = io.BytesIO(stream.read(limits.UPLOAD_BYTES + 1))
    limits.check_upload(stream.seek(0, io.SEEK_END))
    stream.seek(0)
    if stream.read(2) == b"\x1f\x8b":
        # A gzip file ends with its unpacked size. It may lie, so the bytes are counted as well.
        stream.seek(max(stream.seek(0, io.SEEK_END) - 4, 0))
        if (claimed := int.from_bytes(stream.read(4), "little")) < 1100 * stream.tell():
            limits.check_unpacked(claimed)
        stream.seek(0)
        return cast(IO[bytes], gzip.GzipFile(fileobj=stream, mode="rb"))
    return stream


def _file_batches(stream: IO[bytes], file: File, *, packed: bool = False) -> Iterator[Table]:
    """The content tells the format, since files get renamed."""
    stream.seek(0)
    magic = stream.read(16)
    stream.seek(0)
    if magic == b"SQLite format 3\0":
        raise InputError("This is a SQLite database. The commands read a table of it as sqlite:///FILE#TABLE.")
    if magic[:4] == b"PAR1":
        return read_parquet(stream)
    if magic[:4] in (b"PK\x03\x04", b"PK\x05\x06"):
        if packed or isinstance(stream, gzip.GzipFile):
            raise InputError("The file is packed twice. Unpack it once, and use what is inside.")
        return _zip_batches(stream, file)
    if magic[:4] == b"\xd0\xcf\x11\xe0":
        raise InputError("The file is an old or password-protected Office file. Save it as xlsx or CSV.")
    return _text_batches(stream, file)


def _text_batches(stream: IO[bytes], file: File) -> Iterator[Table]:
    encoding = file_encoding(stream, file.encoding)
    with open_text(stream, encoding) as text:
        start = text.read(SAMPLE_BYTES)
    example = f", which gives {listed(words[:5])}" if (words := list(dict.fromkeys(NOT_ASCII.findall(start)))) else ""
    note = f"The text was read as {encoding}{example}. If letters look wrong, save it as UTF-8 or name its encoding."
    is_json = not file.separator and JSON_START.match(start[:4000])
    with open_text(stream, encoding) as text:
        for table in read_json(text) if is_json else read_delimited(text, start, file.separator, file.header_row()):
            yield table if file.encoding or encoding.startswith("utf") else table.noting(note)


def open_zip(stream: IO[bytes]) -> zipfile.ZipFile:
    """A zip file within the limits. `zipfile` unpacks no entry past the size that it declares."""
    archive = zipfile.ZipFile(stream)
    entries = archive.infolist()
    if len(entries) > limits.ZIP_ENTRIES:
        raise InputError(f"The zip file holds more files than the limit of {limits.ZIP_ENTRIES:,}.")
    limits.check_unpacked(sum(entry.file_size for entry in entries))
    if any(entry.flag_bits & 1 for entry in entries):
        raise InputError("The zip file has a password. Pack it again without one.")
    if any(entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for entry in entries):
        raise InputError("The zip file uses an unusual compression. Pack it again with the standard one.")
    return archive


def _zip_batches(stream: IO[bytes], file: File) -> Iterator[Table]:
    with open_zip(stream) as archive:
        entries = users_files(archive)
        if "xl/workbook.xml" in archive.namelist():
            yield from read_spreadsheet(stream, file.sheet, file.header_row())
        elif pages := list(filter(is_page, entries)):
            others = len(entries) - len(pages)
            notes = [f"Files that are not web pages were left out: {others}."] if others else []
            yield from (table.noting(*notes) for table in read_saved_pages(archive, pages))
        elif len(entries) == 1:
            with archive.open(entries[0]) as inner:
                yield from _file_batches(inner, file, packed=True)
        else:
            raise InputError("A zip file must hold saved web pages (.html), or one table. Or save it as xlsx or CSV.")
