"""A table's cells as plain letters and digits, and their tokens as hashes, with no loop over the rows."""

from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple, Self

import numpy as np
import polars as pl
from anyascii import anyascii
from numpy.typing import NDArray

from labeling.maths.arrays import Floats, Ints
from labeling.maths.groups import ranges
from learning.maths.shards import Arrays, slices

CELL_LETTERS = 500
"""So much of a cell is searched, and counts in comparing whole records. Cell by cell, all of it is compared."""
CACHED_LETTERS = 100_000
"""The tokens of so many letters stay in the processor's cache, which makes them twice as quick to find."""

_PLAIN = bytes(code if chr(code).isalnum() and code < 128 else ord(" ") for code in range(256)).lower()
_CHUNK_CELLS = 100_000
_SHORT_CELL = 60
_SPACE = ord(" ")
# Model files hold these hashes, so the constants are part of the file format.
_BASE = 0x9E3779B97F4A7C15
_POWERS = np.array([pow(_BASE, power, 1 << 64) for power in range(CELL_LETTERS + 1)], np.uint64)
_MIX = np.uint64(0xBF58476D1CE4E5B9)


def _in_ascii(texts: pl.Series) -> pl.Series:
    texts = texts.fill_null("")
    if len(foreign := (texts.str.len_bytes() != texts.str.len_chars()).arg_true()):
        texts = texts.scatter(foreign, [anyascii(text) for text in texts.gather(foreign).str.slice(0, CELL_LETTERS)])
    return texts.str.slice(0, CELL_LETTERS) if (texts.str.len_bytes() > CELL_LETTERS).any() else texts


@dataclass(frozen=True)
class Cells:
    """The text of all cells end to end, row by row, and each cell's length as rows by columns.

    The text has only lower-case Latin letters and digits, with a space after each word.
    """

    text: NDArray[np.uint8]
    lengths: Ints

    @classmethod
    def of(cls, content: pl.DataFrame) -> Self:
        texts, lengths = [np.zeros(0, np.uint8)], [np.zeros(0, np.int32)]
        for part in content.iter_slices(_CHUNK_CELLS // max(content.width, 1) + 1):
            by_column = _in_ascii(pl.concat(part.get_columns(), rechunk=True))
            by_row = by_column.gather(np.arange(len(by_column), dtype=np.uint32).reshape(part.shape[::-1]).T.ravel())
            text = np.frombuffer(f"{by_row.str.join(' ').item()} ".encode().translate(_PLAIN), np.uint8)
            sizes, is_space = by_row.str.len_bytes().to_numpy().astype(np.int32) + 1, text == _SPACE
            spare = is_space & np.append(True, is_space[:-1])
            cell = np.searchsorted(np.cumsum(sizes), np.flatnonzero(spare), "right")
            texts.append(text[~spare])
            lengths.append(sizes - np.bincount(cell, minlength=len(sizes)).astype(np.int32))
        return cls(np.concatenate(texts), np.concatenate(lengths).reshape(content.shape))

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

    @cached_property
    def hashes(self) -> NDArray[np.uint64]:
        """Rows by columns: the same for cells with the same words, and 0 for a blank."""
        hashes = np.zeros(self.lengths.shape, np.uint64)
        for rows in self.chunks(CACHED_LETTERS):
            words = Tokenizer(self.take(rows)).words()
            np.add.at(hashes[rows].reshape(-1), words.cell, words.hash)
        return hashes

    def chunks(self, letters: int) -> list[slice]:
        """The rows in parts of about so many letters."""
        return slices(len(self), max(1, letters * len(self) // max(len(self.text), 1)))

    def take(self, rows: Ints | slice) -> "Cells":
        if isinstance(rows, slice) and rows.step is None and len(starts := self._row_starts[rows]):
            return Cells(self.text[starts[0] : starts[-1] + self.row_lengths[rows][-1]], self.lengths[rows])
        return Cells(self.text[ranges(self._row_starts[rows], self.row_lengths[rows])], self.lengths[rows])

    def followed_by(self, other: "Cells") -> "Cells":
        return Cells(np.append(self.text, other.text), np.vstack([self.lengths, other.lengths]))


class Tokens(NamedTuple):
    """Each token's cell, counted row by row, and its hash."""

    cell: Ints
    hash: NDArray[np.uint64]


def joined(*parts: Tokens) -> Tokens:
    return Tokens(np.concatenate([p.cell for p in parts]), np.concatenate([p.hash for p in parts]))


class Tokenizer:
    """Hashes runs of letters whatever spaces lie in them, so that "AB-12" as two words equals "ab12"."""

    def __init__(self, cells: Cells) -> None:
        self._cells = cells
        self._cell_ends = np.cumsum(cells.lengths.ravel())
        self._is_space = is_space = cells.text == _SPACE
        self._letters, self._spaces = cells.text[~is_space], np.flatnonzero(is_space)
        ends_cell = np.zeros(len(is_space) + 1, bool)
        ends_cell[self._cell_ends] = True
        last_words = np.flatnonzero(ends_cell[1:].take(self._spaces))
        self._word_counts = np.zeros(cells.lengths.size, np.int64)
        self._word_counts[cells.lengths.ravel() > 0] = np.diff(last_words, prepend=-1)
        self._word_cell = np.repeat(np.arange(cells.lengths.size, dtype=np.int32), self._word_counts)
        self._word_bounds = np.concatenate([[0], self._spaces - np.arange(len(self._spaces))])

    @cached_property
    def word_lengths(self) -> Ints:
        return np.diff(self._word_bounds)

    def words(self, count: int = 1, *, codes_only: bool = False, across_cells: bool = False) -> Tokens:
        """Every `count` words in a row. A code has a digit in it."""
        span = self._word_cell // self._cells.width if across_cells else self._word_cell
        keep = span[: max(0, len(span) - count + 1)] == span[count - 1 :]
        if codes_only:
            keep &= self._digits_before[count:] > self._digits_before[:-count]
        first = np.flatnonzero(keep)
        hashes = self._word_hashes[first + count - 1]
        for earlier in range(count - 2, -1, -1):
            hashes = hashes * _POWERS[self.word_lengths[first + earlier]] + self._word_hashes[first + earlier]
        return Tokens(self._word_cell[first], _mixed(hashes))

    def grams(self, size: int) -> Tokens:
        """`size` letters in a row, with no spaces but one that marks each end of the cell."""
        keep, filled = ~self._is_space, self._word_counts > 0
        keep[self._cell_ends[filled] - 1] = True
        lengths = self._cells.lengths.ravel() - self._word_counts + filled
        # The space that ends one cell also begins the next.
        padded = np.concatenate([[_SPACE], self._cells.text[keep], np.zeros(8)], dtype=np.uint8, casting="unsafe")
        counts = (lengths - size + 2).clip(0)
        cell = np.repeat(np.arange(len(lengths), dtype=np.int32), counts)
        starts = (np.cumsum(lengths) - lengths - (np.cumsum(counts) - counts)).take(cell)
        starts += np.arange(len(cell))
        # The eight bytes from each letter on, read as one number.
        runs = np.ndarray(len(padded) - 8, ">u8", padded, strides=(1,)).astype(np.uint64).take(starts)
        runs >>= np.uint64(64 - 8 * size)
        runs *= np.uint64(_BASE)
        return Tokens(cell, _mixed(runs))

    @cached_property
    def _word_hashes(self) -> NDArray[np.uint64]:
        """Polynomials in the letters, so that those of words in a row add up to that of the whole run."""
        powers, inverses = _few_powers() if len(self._letters) <= CACHED_LETTERS * 2 else _powers(len(self._letters))
        sums = np.zeros(len(self._letters) + 1, np.uint64)
        np.cumsum(powers[: len(self._letters)] * self._letters, out=sums[1:])
        return np.diff(sums.take(self._word_bounds)) * inverses.take(self._word_bounds[:-1])

    @cached_property
    def _digits_before(self) -> Ints:
        return np.searchsorted(np.flatnonzero(self._letters <= ord("9")), self._word_bounds)


@cache
def _few_powers() -> tuple[NDArray[np.uint64], ...]:
    return _powers(CACHED_LETTERS * 2)


def _powers(count: int) -> tuple[NDArray[np.uint64], ...]:
    """So many of the base and of its inverse, which moves a word's sum back to the start of the text."""
    return tuple(np.full(count, base, np.uint64).cumprod(dtype=np.uint64) for base in (_BASE, pow(_BASE, -1, 1 << 64)))


def _mixed(hashes: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """Spread every bit's influence to the high bits, which pick a token's bucket."""
    hashes ^= hashes >> np.uint64(29)
    hashes *= _MIX
    return hashes
