"""How rare each token is, since sharing a rare one says more than sharing a common one."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from labeling.maths.arrays import Floats, Ints
from learning.maths.shards import Arrays
from learning.maths.text import CACHED_LETTERS, Cells, Tokenizer, Tokens

BITS = 22
# As if the table had this many more rows with no token in common, so that rarity means something in 5 rows.
_UNSEEN_ROWS = 100


def buckets(tokens: Tokens) -> Ints:
    return (tokens.hash >> np.uint64(64 - BITS)).astype(np.int32)


@dataclass(frozen=True)
class Vocabulary:
    """How often the tokens of each hash bucket occur in a table of `rows` records."""

    counts: Ints
    rows: int

    @classmethod
    def of(cls, cells: Cells) -> Self:
        counts = np.zeros(1 << BITS, np.int32)
        for rows in cells.chunks(CACHED_LETTERS):
            tokenizer = Tokenizer(cells.take(rows))
            for tokens in (tokenizer.words(), tokenizer.grams(3)):
                np.add.at(counts, buckets(tokens), np.int32(1))
        return cls(counts, len(cells))

    @classmethod
    def unpack(cls, arrays: Arrays) -> Self:
        counts = np.zeros(1 << BITS, np.int32)
        counts[arrays["buckets"]] = arrays["counts"]
        return cls(counts, max(0, int(arrays["rows"][0])))

    @cached_property
    def packed(self) -> Arrays:
        """Tokens seen once are left out: `rarity` treats them as unseen ones."""
        used = np.flatnonzero(self.counts > 1).astype(np.int32)
        return {"buckets": used, "counts": self.counts[used], "rows": np.array([self.rows])}

    def rarity(self, buckets: Ints) -> Floats:
        """From 1 for a token of two records down towards 0 for one that all have.

        A token seen once counts as seen twice, or else every typo would outweigh a shared rare word.
        """
        rows = np.float32(self.rows + _UNSEEN_ROWS)
        return np.log1p(rows / self.counts[buckets].clip(min=2).astype(np.float32)) / np.log1p(rows / 2)
