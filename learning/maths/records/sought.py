"""The keys that each row of a large table looked up. New rows meet the old by them, with no old row being read."""

from dataclasses import dataclass, fields, replace
from typing import Self

import numpy as np
from scipy import sparse

from labeling.maths.arrays import Bools, Ints
from labeling.maths.groups import firsts, ranges
from learning.maths.candidates import (
    BUDGET,
    Index,
    Neighbours,
    Search,
    ShortKeys,
    block_salts,
    keys_of,
    rarest_first,
    rarity_of,
)
from learning.maths.products import top_products
from learning.maths.shards import Arrays, slices
from learning.maths.text import Cells

SMALL_TABLE = 5000
"""Up to this size, reading every row again costs next to nothing."""
_FOUND = 40
_FILTER_BITS = 24
_CHUNK = 100_000


@dataclass(frozen=True)
class Sought:
    keys: ShortKeys
    """Row by row. They are tied to no block, since the blocks' codes change as blocks come and go."""
    counts: Ints
    rows: Ints
    """How many keys each row has, and its code."""
    table_size: int
    budget: int
    floor: float
    """These three are the search's."""

    @classmethod
    def of(cls, search: Search, blocks: Ints, index: Index) -> Self:
        """From the search of every row."""
        keys = search.sought - np.repeat(block_salts(blocks), search.counts) if blocks.any() else search.sought
        return cls(keys, search.counts, np.arange(len(blocks), dtype=np.int32), len(blocks), index.budget, index.floor)

    def pack(self) -> Arrays:
        return {f"sought.{field.name}": np.asarray(getattr(self, field.name)) for field in fields(self)}

    @staticmethod
    def is_in(arrays: Arrays) -> bool:
        return "sought.keys" in arrays

    @classmethod
    def unpack(cls, arrays: Arrays) -> Self:
        keys, counts, rows, *numbers = (arrays[f"sought.{field.name}"] for field in fields(cls))
        return cls(keys, counts, rows, *(number.item() for number in numbers))

    def moved(self, codes: Ints) -> Self:
        """`codes` has each row's new code, or -1 if it is gone."""
        return replace(self, rows=codes[self.rows]).among(codes[self.rows] >= 0)

    def among(self, kept: Bools) -> Self:
        if kept.all():
            return self
        keys = self.keys[np.repeat(kept, self.counts)]
        return replace(self, keys=keys, counts=self.counts[kept], rows=self.rows[kept])

    def followed_by(self, other: "Sought") -> Self:
        parts = {name: np.append(getattr(self, name), getattr(other, name)) for name in ("keys", "counts", "rows")}
        return replace(self, **parts)  # type: ignore[arg-type]

    def seekers(self, cells: Cells, rows: Ints, blocks: Ints) -> tuple[Neighbours, Self]:
        """For each of these rows, the others that seek the most of its rare keys. And what these rows seek.

        `blocks` are of the whole table.
        """
        keys, row = keys_of(cells, blocks[rows], self.table_size)
        distinct, key = keys[firsts(keys)], np.cumsum(firsts(keys)) - 1
        held, slot = self._holding(distinct, blocks)
        seeking = np.bincount(held, minlength=len(distinct))
        # No row seeks a very common key, so only these rows can show that it is one.
        common = np.maximum(seeking + 1, (np.bincount(key) - 1) * (self.table_size // len(rows)))
        order, affords = rarest_first(row, common[key], self.budget)
        own, weights = order[affords], rarity_of(seeking + 1, self.table_size)[key] ** 2
        weights /= np.bincount(row[own], weights[own])[row]

        kept, bounds = seeking.clip(max=BUDGET), np.cumsum(seeking) - seeking
        postings = np.ones(kept.sum(), np.float32), slot[ranges(bounds, kept)], np.append(0, np.cumsum(kept))
        has = sparse.csr_matrix((weights, (row, key)), (len(rows), len(distinct)))
        found = top_products(has, sparse.csr_matrix(postings, (len(distinct), len(self.rows))), _FOUND, self.floor)
        query, other = np.repeat(rows, np.diff(found.indptr)), self.rows[found.indices]
        counts = np.bincount(row[own], minlength=len(rows)).astype(np.int32)
        unsalted = keys[own] - block_salts(blocks[rows[row[own]]])
        theirs = replace(self, keys=unsalted, counts=counts, rows=rows.astype(np.int32))
        return Neighbours(query[query != other], other[query != other]), theirs

    def _holding(self, distinct: ShortKeys, blocks: Ints) -> tuple[Ints, Ints]:
        """Wherever a row seeks one of these sorted keys: the key's place, in order, and the row's among `rows`."""
        keys = self.keys + np.repeat(block_salts(blocks[self.rows]), self.counts) if blocks.any() else self.keys
        shift, may_be = 32 - _FILTER_BITS, np.zeros(1 << _FILTER_BITS, bool)
        may_be[distinct >> shift] = True
        parts = slices(len(keys), _CHUNK)
        at = np.concatenate([np.flatnonzero(may_be.take(keys[part] >> shift)) + part.start for part in parts])
        slot = np.repeat(np.arange(len(self.rows)), np.diff(np.searchsorted(at, np.cumsum(self.counts)), prepend=0))
        # Searching in order keeps to the processor's cache.
        entries = np.sort((keys[at].astype(np.uint64) << np.uint64(32)) | slot.astype(np.uint64))
        found = (entries >> np.uint64(32)).astype(np.uint32)
        place = np.searchsorted(distinct, found).clip(max=len(distinct) - 1)
        is_held = distinct[place] == found
        return place[is_held], entries[is_held].astype(np.uint32).astype(np.int32)
