"""The keys that each row of a large table looked up. New rows meet the old by them, with no old row being read."""

from dataclasses import dataclass, fields, replace
from typing import Self

import numpy as np
from scipy import sparse

from labeling.maths.arrays import Bools, Ints
from labeling.maths.groups import firsts, stable_order
from learning.maths.candidates import (
    BUDGET,
    Index,
    Neighbours,
    Search,
    ShortKeys,
    afforded,
    block_salts,
    keys_of,
    rarity_of,
)
from learning.maths.products import top_products
from learning.maths.shards import Arrays, slices
from learning.maths.text import Cells

SMALL_TABLE = 5000
"""Up to this size, reading every row again costs next to nothing."""
_FOUND = 40
_FILTER_BITS = 22
"""A larger filter lets fewer keys through, but leaves the processor's cache."""
_CHUNK = 4000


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
        seeking, postings = self._seeking(distinct, blocks)
        # No row seeks a very common key, so only these rows can show that it is one.
        common = np.maximum(seeking + 1, (np.bincount(key) - 1) * (self.table_size // len(rows)))
        order = stable_order(common[key])
        own = order[afforded(row[order], common[key[order]], self.budget)]
        weights = rarity_of(seeking + 1, self.table_size)[key] ** 2
        weights /= np.bincount(row[own], weights[own])[row]

        has = sparse.csr_matrix((weights, (row, key)), (len(rows), len(distinct)))
        found = top_products(has, postings, _FOUND, self.floor)
        query, other = np.repeat(rows, np.diff(found.indptr)), self.rows[found.indices]
        counts = np.bincount(row[own], minlength=len(rows)).astype(np.int32)
        unsalted = keys[own] - block_salts(blocks[rows[row[own]]])
        theirs = replace(self, keys=unsalted, counts=counts, rows=rows.astype(np.int32))
        return Neighbours(query[query != other], other[query != other]), theirs

    def _seeking(self, distinct: ShortKeys, blocks: Ints) -> tuple[Ints, sparse.csr_matrix]:
        """For each of these sorted keys, how many rows seek it, and the first `BUDGET` by their places in `rows`."""
        shift, may_be = 32 - _FILTER_BITS, np.zeros(1 << _FILTER_BITS, bool)
        may_be[distinct >> shift] = True
        bounds, salts, parts = np.append(0, np.cumsum(self.counts)), block_salts(blocks[self.rows]), []
        for rows in slices(len(self.rows), _CHUNK):
            slots = np.repeat(np.arange(rows.start, rows.stop, dtype=np.uint32), self.counts[rows])
            keys = self.keys[bounds[rows.start] : bounds[rows.stop]]
            keys = keys + salts[slots] if salts[rows].any() else keys
            at = np.flatnonzero(may_be.take(np.right_shift(keys, shift, dtype=np.intp)))
            parts.append((keys[at].astype(np.uint64) << np.uint64(32)) | slots[at])
        entries, wanted = np.concatenate(parts), distinct.astype(np.uint64) << np.uint64(32)
        entries.sort()
        starts = np.searchsorted(entries, wanted)
        seeking = np.searchsorted(entries, wanted | np.uint64(0xFFFFFFFF)) - starts
        kept = seeking.clip(max=BUDGET)
        # Stretches that are passed over take turns with those that are kept.
        stretches = np.diff(np.column_stack([starts, starts + kept]).ravel(), prepend=0)
        is_kept = np.repeat(np.tile([False, True], len(starts)), stretches)
        found = entries[: len(is_kept)].astype(np.int32)[is_kept]
        postings = np.ones(len(found), np.float32), found, np.append(0, np.cumsum(kept)).astype(np.int32)
        return seeking, sparse.csr_matrix(postings, (len(distinct), len(self.rows)))
