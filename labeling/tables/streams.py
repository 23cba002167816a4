"""Bytes to text, within the limits."""

import codecs
import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any

import chardet
from chardet import EncodingEra

from labeling.errors import InputError, quoted
from labeling.tables import limits

SAMPLE_BYTES = 64_000
DETECTED_BYTES = 32 * limits.MB


def encoding_of(data: bytes) -> str | None:
    """None for bytes that are not text. Rare code pages are left out, since a few accents fit them by chance."""
    if data.isascii() and b"\x1b" not in data:
        data = data[:SAMPLE_BYTES]
    eras = EncodingEra.MODERN_WEB | EncodingEra.LEGACY_ISO | EncodingEra.LEGACY_MAC
    rare = ["mac-turkish", "mac-latin2", "mac-iceland"]
    found = chardet.detect(data, max_bytes=len(data) + 1, encoding_era=eras, exclude_encodings=rare, compat_names=False)
    return "utf-8" if found["encoding"] == "ascii" else found["encoding"]


def file_encoding(stream: IO[bytes], told: str = "") -> str:
    """The codec for a file. It skips the byte-order mark of UTF-8, if there is one."""
    stream.seek(0)
    if not (name := told or encoding_of(stream.read(DETECTED_BYTES))):
        raise InputError("The file is not a table: not CSV, xlsx, JSON, JSON Lines, Parquet or a zip of web pages.")
    try:
        " ".encode(name)
    except (LookupError, ValueError):
        raise InputError(f"There is no text encoding called {quoted(name)}.") from None
    name = codecs.lookup(name).name
    return "utf-8-sig" if name == "utf-8" else name


class Bounded(io.RawIOBase):
    """Stops a stream that unpacks to too much."""

    def __init__(self, stream: IO[bytes]) -> None:
        self.stream = stream
        self.total = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self.stream.read(len(buffer))
        self.total += len(data)
        limits.check_unpacked(self.total)
        buffer[: len(data)] = data
        return len(data)


@contextmanager
def open_text(stream: IO[bytes], encoding: str) -> Iterator[io.TextIOWrapper]:
    stream.seek(0)
    try:
        yield io.TextIOWrapper(io.BufferedReader(Bounded(stream), SAMPLE_BYTES), encoding, newline="")
    except UnicodeError:
        raise InputError(
            f"The file is not {encoding.removesuffix('-sig')} text throughout. "
            'Save it as UTF-8 (in Excel, "CSV UTF-8"), or name its encoding.'
        ) from None
