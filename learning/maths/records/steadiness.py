"""Which words stay with a thing wherever it is named, and which come and go, as "Ltd" or "Department" do.

Rarity cannot tell them apart: the name of a firm with hundreds of rows is commoner than "Licensing". But two rows that
share a rare word are often about one thing, and then they share its steady words too.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl
from scipy.sparse import csr_matrix

from labeling.maths.arrays import Bools, Floats, Ints
from labeling.maths.groups import distinct_codes, rank_within
from learning.maths.records.vectors import Vectors
from learning.maths.records.vocabulary import Vocabulary, buckets
from learning.maths.shards import Arrays
from learning.maths.text import CACHED_LETTERS, Cells, Tokenizer

ANCHORS = 2
"""Each row is put beside another by so many of its rarest words."""
_COMMONER = 2
"""A word is tested only by anchors that are so many times rarer, since the words of one phrase vouch for each other."""
_PASSED = 4
"""Every word is taken to have passed so many tests already."""
_ONLY_ONCE = 0.1
"""What it counts that one row lacks a word that no other row has either, since many such words are slips."""
_SAMPLE_LETTERS = 1_000_000


@dataclass(frozen=True)
class Steadiness:
    buckets: Ints
    """Of the words that were tested, sorted."""
    shares: Floats
    """How often the other row had the word too, beyond chance."""

    @classmethod
    def of(cls, cells: Cells, vocabulary: Vocabulary) -> Self:
        # Copies count once, and the order of the rows does not count at all.
        distinct = np.unique(cells.hashes.sum(axis=1), return_index=True)[1]
        one, other, anchor_count = _tests(cells, distinct, vocabulary)
        rows, ends = np.unique([one, other], return_inverse=True)
        tested = cells.take(rows)
        words = Vectors(tested, vocabulary, Tokenizer(tested).words()).by_record.sign()
        mine, theirs = (words[side] for side in ends.reshape(2, -1))
        mine.data *= vocabulary.counts[mine.indices] > _COMMONER * np.repeat(anchor_count, np.diff(mine.indptr))
        mine.eliminate_zeros()
        found, trials = np.unique(mine.indices, return_counts=True)
        passed = np.bincount(np.searchsorted(found, mine.multiply(theirs).indices), minlength=len(found))
        by_chance = (vocabulary.counts[found] / len(cells)).clip(max=0.9)
        shares = ((passed - trials * by_chance).clip(0) / (1 - by_chance) + _PASSED) / (trials + _PASSED)
        return cls(found, shares.round(3).astype(np.float32))

    def pack(self) -> Arrays:
        return {"steadiness.buckets": self.buckets, "steadiness.shares": self.shares}

    @classmethod
    def unpack(cls, arrays: Arrays) -> Self:
        found = arrays["steadiness.buckets"].ravel()
        return cls(found, arrays["steadiness.shares"].astype(np.float32).clip(0, 1).reshape(found.shape))

    def __getitem__(self, wanted: Ints) -> Floats:
        """From 0 to 1. A word that is too rare to be tested counts as steady."""
        distinct, place = distinct_codes(wanted)
        at = np.searchsorted(self.buckets, distinct)
        is_tested = np.append(self.buckets, -1)[at] == distinct
        return np.where(is_tested, np.append(self.shares, np.float32(1))[at], 1).take(place)

    def compared(
        self, words: csr_matrix, common: csr_matrix, vocabulary: Vocabulary, left: Ints, right: Ints
    ) -> list[Floats]:
        """By steady words: each pair's cosine, what the two share, and the less and the more that one lacks."""

        def sums(matrix: csr_matrix) -> Floats:
            squares, row = (matrix.data * self[matrix.indices]) ** 2, matrix.tocoo(copy=False).row
            doubted = squares * np.where(vocabulary.counts[matrix.indices] < 2, _ONLY_ONCE, 1)
            return np.array([np.bincount(row, each, matrix.shape[0]) for each in (squares, doubted)], np.float32)

        (shared, counted), total = sums(common), sums(words)[1]
        less, more = ((pick(total[left], total[right]) - counted).clip(0) for pick in (np.minimum, np.maximum))
        cosine = shared / np.sqrt((shared + less) * (shared + more)).clip(1e-9)
        return [cosine, *(np.log1p(3 * part) for part in (shared, less, more))]


def _tests(cells: Cells, distinct: Ints, vocabulary: Vocabulary) -> tuple[Ints, Ints, Ints]:
    """Some of the rows, each beside the next that has one of its anchors, and how often that anchor occurs."""
    sample = distinct[: max(1, _SAMPLE_LETTERS * len(cells) // max(len(cells.text), 1))]
    anchors = _words(cells.take(sample), 0, vocabulary.counts > 1)
    counts = vocabulary.counts[anchors["bucket"]]
    anchors = anchors.filter(rank_within(anchors["row"].to_numpy(), -counts.astype(float)) < ANCHORS)
    is_anchor = np.zeros(len(vocabulary.counts), bool)
    is_anchor[anchors["bucket"]] = True
    place = np.full(len(cells), -1)
    place[distinct] = np.arange(len(distinct))
    having = pl.concat(_words(cells.take(rows), rows.start, is_anchor) for rows in cells.chunks(CACHED_LETTERS))
    having = having.select("hash", row=place[having["row"]]).filter(pl.col("row") >= 0).sort("hash", "row")
    row = pl.col("row")
    having = having.with_columns(other=row.shift(-1).fill_null(row.first()).over("hash")).filter(row != pl.col("other"))
    tests = anchors.join(having, on=["hash", "row"])
    return distinct[tests["row"]], distinct[tests["other"]], vocabulary.counts[tests["bucket"]]


def _words(cells: Cells, first_row: int, wanted: Bools) -> pl.DataFrame:
    """Each row's words that lie in the wanted buckets, once."""
    tokens = Tokenizer(cells).words()
    columns = {"row": first_row + tokens.cell.astype(np.int64) // cells.width, "hash": tokens.hash}
    bucket = buckets(tokens)
    return pl.DataFrame(columns | {"bucket": bucket}).filter(wanted[bucket]).unique(maintain_order=True)
