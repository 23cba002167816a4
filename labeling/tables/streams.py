"""Bytes to text, within the limits."""

import codecs
import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any

import chardet

from labeling.errors import InputError, quoted
from labeling.tables import limits

SAMPLE_BYTES = 64_000
# What Excel and text editors save in, over all locales.
ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "mac-roman", "iso8859-2", "koi8-r"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257", "cp1258", "cp874"),
    *("cp932", "gb18030", "cp949", "big5", "euc-jp"),
)
# A few accents fit several code pages about equally, and Windows-1252 is by far the commonest.
PRIOR = {"cp1252": 1.5}


def encoding_of(sample: bytes) -> str:
    guesses = chardet.detect_all(sample, ignore_threshold=True, include_encodings=ENCODINGS, compat_names=False)
    best = max(guesses, key=lambda guess: guess["confidence"] * PRIOR.get(guess["encoding"] or "", 1))
    return best["encoding"] or "utf-8"


class Bounded(io.RawIOBase):
    """Stops a stream that unpacks to too much or, if it is read by lines, that has an endless one."""

    def __init__(self, stream: IO[bytes]) -> None:
        self.stream = stream
        self.by_lines = False
        self.total = 0
        self.since_line_end = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self.stream.read(len(buffer))
        self.total += len(data)
        limits.check_unpacked(self.total)
        self.since_line_end = 0 if b"\n" in data or b"\r" in data else self.since_line_end + len(data)
        if self.by_lines and self.since_line_end > limits.ROW_BYTES:
            raise InputError(f"The file has a row longer than the limit of {limits.ROW_BYTES // limits.MB} MB.")
        buffer[: len(data)] = data
        return len(data)


@contextmanager
def open_text(stream: IO[bytes], encoding: str, *, by_lines: bool) -> Iterator[io.TextIOWrapper]:
    stream.seek(0)
    bounded = Bounded(stream)
    bounded.by_lines = by_lines
    try:
        yield io.TextIOWrapper(io.BufferedReader(bounded, SAMPLE_BYTES), encoding, newline="")
    except UnicodeError:
        raise InputError(
            f"The file is not {encoding.removesuffix('-sig')} text throughout. "
            'Save it as UTF-8 (in Excel, "CSV UTF-8"), or name its encoding.'
        ) from None


def file_encoding(stream: IO[bytes], told: str = "") -> str:
    """The codec for a file. It skips the byte-order mark of UTF-8, if there is one."""
    name = told or encoding_of(_telling_sample(stream))
    try:
        " ".encode(name)
    except (LookupError, ValueError):
        raise InputError(f"There is no text encoding called {quoted(name)}.") from None
    name = codecs.lookup(name).name
    return "utf-8-sig" if name == "utf-8" else name


def _telling_sample(stream: IO[bytes]) -> bytes:
    """Lines that are not plain ASCII, since the first accent may come on the last row."""
    stream.seek(0)
    chunk = stream.read(SAMPLE_BYTES)
    if b"\0" in chunk[:200]:
        return chunk
    sample = b""
    while chunk and len(sample) < SAMPLE_BYTES:
        limits.check_unpacked(stream.tell())
        if not chunk.isascii():
            lines = (chunk + stream.readline(SAMPLE_BYTES)).splitlines(keepends=True)
            sample += b"".join(line for line in lines if not line.isascii())
        chunk = stream.read(SAMPLE_BYTES)
    return sample
