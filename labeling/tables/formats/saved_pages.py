"""A zip of saved web pages, with a folder for each block."""

import os.path
import zipfile
from collections.abc import Iterator
from pathlib import PurePosixPath

import polars as pl

from labeling.tables import limits
from labeling.tables.page_text import read_page
from labeling.tables.streams import encoding_of
from labeling.tables.table import Table

PAGE_SUFFIXES = {".html", ".htm", ".xhtml", ".shtml"}
BATCH_PAGES = 50


def path_of(entry: zipfile.ZipInfo) -> PurePosixPath:
    return PurePosixPath(entry.filename.replace("\\", "/").lstrip("/"))


def users_files(archive: zipfile.ZipFile) -> list[zipfile.ZipInfo]:
    """Without what macOS adds, and the folders in which browsers put a saved page's frames and pictures."""
    return [
        entry
        for entry in archive.infolist()
        if not entry.is_dir()
        and not any(part.startswith((".", "__MACOSX")) for part in path_of(entry).parts)
        and not path_of(entry).parent.name.endswith("_files")
    ]


def is_page(entry: zipfile.ZipInfo) -> bool:
    return path_of(entry).suffix.lower() in PAGE_SUFFIXES


def read_saved_pages(archive: zipfile.ZipFile, entries: list[zipfile.ZipInfo]) -> Iterator[Table]:
    entries = sorted(entries, key=path_of)
    # A folder around all the others is not a block, and would change every id.
    outer = os.path.commonpath([path_of(entry).parent.parent for entry in entries])
    for start in range(0, len(entries), BATCH_PAGES):
        rows = [_row(archive, entry, outer) for entry in entries[start : start + BATCH_PAGES]]
        yield Table(pl.DataFrame(rows), pl.int_range(start + 1, start + 1 + len(rows), eager=True))


def _row(archive: zipfile.ZipFile, entry: zipfile.ZipInfo, outer: str) -> dict[str, str]:
    path = path_of(entry).relative_to(outer)
    with archive.open(entry) as file:
        data = file.read(limits.PAGE_BYTES)
    # Saving often changes a page's encoding and leaves its declaration, so the bytes decide.
    page = read_page(data.decode(encoding_of(data) or "utf-8", errors="replace"))
    block = path.parts[0].replace("_", " ") if path.parts[1:] else ""
    return {"id": str(path), "block": block, "url": page.url, "title": page.title, "text": page.text}
