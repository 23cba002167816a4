"""A table's cells as plain letters and digits, and their tokens as hashes, with no loop over the rows."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
import polars as pl
from anyascii import anyascii
from numpy.typing import NDArray

from labeling.maths.arrays import Bools, Floats, Ints
from labeling.maths.groups import ranges
from learning.maths.shards import Arrays, slices

CELL_LETTERS = 500
"""What identifies a record stands early in a cell, and the rest is not compared."""

_BLANK_WORDS = ["n a", "nan", "nil", "none", "null", "unknown", "missing", "not available"]
_CHUNK_LETTERS = 1_000_000
_SHORT_CELL = 60
_SPACE = ord(" ")
# Model files hold these hashes, so the constants are part of the file format.
_BASE = 0x9E3779B97F4A7C15
_INVERSE_BASE = pow(_BASE, -1, 1 << 64)
_MIX = np.uint64(0xBF58476D1CE4E5B9)


def plain(texts: pl.Series) -> pl.Series:
    """Lower-case Latin letters and digits, with a space after each word. Words for "no value" are blank."""
    texts = texts.fill_null("").str.slice(0, 2 * CELL_LETTERS)
    foreign = (texts.str.len_bytes() != texts.str.len_chars()).arg_true()
    if len(foreign):
        texts = texts.scatter(foreign, [anyascii(text) for text in texts.gather(foreign)])
    words = pl.first().str.to_lowercase().str.replace_all("[^a-z0-9]+", " ")
    words = words.str.slice(0, CELL_LETTERS).str.strip_chars()
    blank = pl.first().is_in(["", *_BLANK_WORDS])
    ended = pl.when(blank).then(pl.lit("")).otherwise(pl.first() + " ")
    return texts.to_frame().select(words).select(ended).to_series()


@dataclass(frozen=True)
class Cells:
    """The `plain` text of all cells end to end, row by row, and each cell's length as rows by columns."""

    text: NDArray[np.uint8]
    lengths: Ints

    @classmethod
    def of(cls, content: pl.DataFrame) -> Self:
        by_column = plain(pl.concat([pl.Series(dtype=pl.String), *content.get_columns()], rechunk=True))
        by_row = by_column.gather(np.arange(len(by_column)).reshape(content.shape[::-1]).T.ravel())
        text = np.frombuffer(by_row.str.join("").item().encode(), dtype=np.uint8)
        return cls(text, by_row.str.len_bytes().to_numpy().astype(np.int32).reshape(content.shape))

    @classmethod
    def unpack(cls, arrays: Arrays) -> Self:
        return cls(arrays["text"], arrays["lengths"])

    def pack(self) -> Arrays:
        return {"text": self.text, "lengths": self.lengths}

    def __len__(self) -> int:
        return len(self.lengths)

    @property
    def width(self) -> int:
        return self.lengths.shape[1]

    @cached_property
    def row_lengths(self) -> Ints:
        return self.lengths.sum(axis=1)

    @cached_property
    def _row_starts(self) -> Ints:
        return np.cumsum(self.row_lengths) - self.row_lengths

    @cached_property
    def weights(self) -> Floats:
        """The weight of each cell's tokens: a long description says less, word for word, than a name."""
        return np.sqrt(_SHORT_CELL / self.lengths.ravel().clip(min=_SHORT_CELL), dtype=np.float32)

    @property
    def hashes(self) -> NDArray[np.uint64]:
        """Rows by columns: the same for cells with the same words, and 0 for a blank."""
        hashes = np.zeros(self.lengths.shape, np.uint64)
        for rows in self.chunks(_CHUNK_LETTERS):
            words = Tokenizer(self.take(rows)).words()
            np.add.at(hashes[rows].reshape(-1), words.cell, words.hash)
        return hashes

    def chunks(self, letters: int) -> list[slice]:
        """The rows in parts of about so many letters."""
        return slices(len(self), max(1, letters * len(self) // max(len(self.text), 1)))

    def take(self, rows: Ints | slice) -> "Cells":
        return Cells(self.text[ranges(self._row_starts[rows], self.row_lengths[rows])], self.lengths[rows])


class Tokens(NamedTuple):
    """Each token's cell, counted row by row, and its hash."""

    cell: Ints
    hash: NDArray[np.uint64]

    def where(self, keep: Bools) -> "Tokens":
        return Tokens(self.cell[keep], self.hash[keep])


def joined(*parts: Tokens) -> Tokens:
    return Tokens(np.concatenate([p.cell for p in parts]), np.concatenate([p.hash for p in parts]))


class Tokenizer:
    """Hashes runs of letters whatever spaces lie in them, so that "AB-12" as two words equals "ab12"."""

    def __init__(self, cells: Cells) -> None:
        is_letter = cells.text != _SPACE
        letters = cells.text[is_letter]
        cell = np.repeat(np.arange(cells.lengths.size, dtype=np.int32), cells.lengths.ravel())
        spaces = np.flatnonzero(~is_letter)
        self._cells = cells
        self._text_cell = cell
        self._letters = letters
        self._word_cell = cell[spaces]
        self._word_bounds = np.concatenate([[0], spaces - np.arange(len(spaces))])
        # A polynomial hash: the difference of two prefix sums, shifted back to the run's start.
        self._prefix = np.zeros(len(letters) + 1, np.uint64)
        np.cumsum(letters * np.cumprod(np.full(len(letters), _BASE, np.uint64)), out=self._prefix[1:])
        self._shift = np.cumprod(np.full(len(letters), _INVERSE_BASE, np.uint64))

    @property
    def word_lengths(self) -> Ints:
        return np.diff(self._word_bounds)

    def words(self, count: int = 1, *, codes_only: bool = False, across_cells: bool = False) -> Tokens:
        """Every `count` words in a row. A code has a digit in it."""
        start, stop = self._word_bounds[:-count], self._word_bounds[count:]
        first, last = self._word_cell[: len(start)], self._word_cell[count - 1 :]
        hashes = (self._prefix[stop] - self._prefix[start]) * self._shift[start]
        span = self._cells.width if across_cells else 1
        keep = first // span == last // span
        if codes_only:
            digits = np.concatenate([[0], np.cumsum(self._letters <= ord("9"))])
            keep &= digits[stop] > digits[start]
        return Tokens(first, _mixed(hashes)).where(keep)

    def grams(self, size: int) -> Tokens:
        """Every `size` letters in a row, with no spaces but one that marks each end of the cell."""
        keep = (self._cells.text != _SPACE) | (np.diff(self._text_cell, append=-1) != 0)
        text, cell = self._cells.text[keep], self._text_cell[keep]
        # The space that ends one cell also begins the next.
        padded = np.concatenate([[_SPACE], text]).astype(np.uint64)
        count = max(0, len(padded) - size + 1)
        hashes = padded[:count].copy()
        for offset in range(1, size):
            hashes = (hashes << np.uint64(8)) | padded[offset : offset + count]
        return Tokens(cell[:count], _mixed(hashes * np.uint64(_BASE))).where(cell[:count] == cell[size - 2 :])


def _mixed(hashes: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """Spread every bit's influence to the high bits, which pick a token's bucket."""
    return (hashes ^ (hashes >> np.uint64(29))) * _MIX
