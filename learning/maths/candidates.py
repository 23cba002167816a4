"""Nearest neighbours among records, at a cost for each record that does not grow with the table.

A record's keys are its words, pairs of words and short runs of letters, each tied to its block. It looks up
only its rarest keys, until they have named `BUDGET` records.
"""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from labeling.maths.arrays import Bools, Floats, Ints
from labeling.maths.groups import firsts, ranges, rank_within, stable_order
from learning.maths.products import top_products
from learning.maths.shards import Arrays, Shards, in_process, pack_matrix, shard_function, unpack_matrix
from learning.maths.text import CACHED_LETTERS, Cells, Tokenizer, joined

BUDGET = 1000
NEIGHBOURS = 5
"""Always kept, from the record's own source and again from the others."""
MOST_NEIGHBOURS = 80
"""Kept while they are close, since an entity may have many records."""
INDEXED_COPIES = 8
"""More copies of one record would crowd its variants out of each other's neighbours."""
SHARD_LETTERS = 1_000_000

# What a whole table may spend. It lets the records of a small one look further, and caps those of a huge one.
_TABLE_BUDGET = 5_000_000
_TABLE_CLOSE_PAIRS = 20_000_000
# A key and its row share one integer, so that a plain sort builds every key's list. No file has more rows.
_ROW_BITS = np.uint64(25)
_ROW_MASK = np.uint64((1 << 25) - 1)
_BEYOND_FILTER, _SAMPLE = 42, 20_000
_BLOCK_SALT = np.uint64(0x94D049BB133111EB)

Keys = NDArray[np.uint64]


class Neighbours(NamedTuple):
    """`found` is a record of the index, near to `query`. Sorted by query, and then the nearest first."""

    query: Ints
    found: Ints


@dataclass(frozen=True)
class Index:
    """For each key, sorted: how many records have it, and the first `BUDGET` of them."""

    keys: Keys
    counts: Ints
    postings: sparse.csr_matrix
    sources: Ints
    budget: int = BUDGET
    fewest: int = NEIGHBOURS
    """How many records a search may name, and how many it keeps even if they are not close."""

    @classmethod
    def of(cls, cells: Cells, blocks: Ints, sources: Ints, asking: Ints | None = None) -> Self:
        """If only the records at `asking` will search it, it needs only the keys that they look up."""
        entries = _indexed_entries(cells, blocks, sources, None if asking is None else _wanted(cells, blocks, asking))
        entries.sort()
        rows = (entries & _ROW_MASK).astype(np.int32)
        entries >>= _ROW_BITS
        starts = np.flatnonzero(firsts(entries))
        keys, counts = entries[starts], np.diff(starts, append=len(entries)).astype(np.int32)
        del entries
        norms = np.zeros(len(cells), np.float32)
        np.add.at(norms, rows, np.repeat(_rarity(counts, len(cells)) ** 2, counts))
        kept = counts.clip(max=BUDGET)
        rows = rows[ranges(starts, kept)]
        bounds = np.concatenate([[0], np.cumsum(kept)]).astype(np.int32)
        postings = sparse.csr_matrix((norms[rows] ** -0.5, rows, bounds), shape=(len(keys), len(cells)))
        return cls(keys, counts, postings, sources)

    def search(self, cells: Cells, blocks: Ints, sources: Ints, shards: Shards = in_process) -> Neighbours:
        """The neighbours of the given records. One that is in the index finds itself too."""
        shared = {"keys": self.keys, "counts": self.counts, "sources": self.sources}
        shared |= pack_matrix("postings", self.postings) | {"effort": np.array([self.budget, self.fewest])}
        chunks = cells.chunks(SHARD_LETTERS)
        parts = (cells.take(rows).pack() | {"blocks": blocks[rows], "sources": sources[rows]} for rows in chunks)
        results = list(shards(search_records.__name__, shared, parts))
        return Neighbours(
            np.concatenate([result["query"] + rows.start for result, rows in zip(results, chunks, strict=True)]),
            np.concatenate([result["found"] for result in results]),
        )


@shard_function
def search_records(shared: Arrays, part: Arrays) -> Arrays:
    postings = unpack_matrix("postings", shared)
    index = Index(shared["keys"], shared["counts"], postings, shared["sources"], *shared["effort"].tolist())
    if not len(index.keys):
        return {"query": np.zeros(0, np.int32), "found": np.zeros(0, np.int32)}
    queries = _queries(index, Cells.unpack(part), part["blocks"])
    # The larger the table, the closer records come by chance. Ranking the faintest finds would take most of the time.
    size = np.log10(len(index.sources))
    share, floor = np.interp(size, [3.5, 5], [0.1, 0.25]), float(np.interp(size, [4.3, 4.7], [0, 0.06]))
    found = top_products(queries, index.postings, MOST_NEIGHBOURS, floor)
    query = np.repeat(np.arange(found.shape[0], dtype=np.int32), np.diff(found.indptr))
    across = part["sources"][query] != index.sources[found.indices]
    # Each query's finds come best first, so counting them ranks those from its own source and from the others.
    first, others = found.indptr[query], np.cumsum(across) - across
    others -= others[first]
    rank = np.where(across, others, np.arange(len(query)) - first - others)
    close = (found.data >= share * found.data[first]) & (rank < _TABLE_CLOSE_PAIRS // len(index.sources))
    keep = close | (rank < index.fewest + ~across)
    return {"query": query[keep], "found": found.indices[keep]}


def _queries(index: Index, cells: Cells, blocks: Ints) -> sparse.csr_matrix:
    """Each record's rarest keys, scaled to score 1 with itself. Their rarity is squared, as the postings hold none."""
    table_size = len(index.sources)
    entries, token_cells = _entries(cells, blocks, table_size)
    order = np.argsort(entries)
    starts = np.flatnonzero(firsts(entries[order]))
    entries, weights = entries[order[starts]], np.maximum.reduceat(cells.weights[token_cells[order]], starts)
    wanted = entries >> _ROW_BITS
    key = np.searchsorted(index.keys, wanted).clip(max=len(index.keys) - 1)
    known = index.keys[key] == wanted
    key, weights, row = key[known], weights[known], (entries[known] & _ROW_MASK).astype(np.int64)
    rarest, keep = _rarest_first(row, index.counts[key], max(index.budget, _TABLE_BUDGET // table_size))
    key, weights, row = key[rarest], weights[rarest], row[rarest]
    counts = index.counts[key]
    rarity = _rarity(counts, table_size) ** 2
    weights = weights * rarity
    own = np.bincount(row, weights * keep) / np.sqrt(np.bincount(row, rarity)).clip(1e-9)
    weights = weights[keep] / own[row[keep]].astype(np.float32)
    bounds = np.searchsorted(row[keep], np.arange(len(cells) + 1))
    return sparse.csr_matrix((weights, key[keep], bounds), shape=(len(cells), len(index.keys)))


def _rarest_first(row: Ints, counts: Ints, budget: int) -> tuple[Ints, Bools]:
    """The order of these keys by their rows and counts, and in that order those that each row can afford."""
    order = stable_order(counts)
    order = order[stable_order(row[order])]
    spent = np.cumsum(counts[order]) - counts[order]
    return order, spent - np.maximum.accumulate(np.where(firsts(row[order]), spent, 0)) < budget


def _wanted(cells: Cells, blocks: Ints, rows: Ints) -> Bools:
    """By their first bits, the rarest keys of these records. A sample of the table tells which those are."""
    step = len(cells) // _SAMPLE + 1
    sample = np.sort(_entries(cells.take(slice(None, None, step)), blocks[::step], len(cells))[0])
    entries = np.sort(_entries(cells.take(rows), blocks[rows], len(cells))[0])
    seen = np.searchsorted(sample, entries | _ROW_MASK, "right") - np.searchsorted(sample, entries & ~_ROW_MASK)
    order, keep = _rarest_first((entries & _ROW_MASK).astype(np.int64), seen * step + 1, BUDGET // 2)
    wanted = np.zeros(1 << (64 - _BEYOND_FILTER), bool)
    wanted[entries[order[keep]] >> _BEYOND_FILTER] = True
    return wanted


def _indexed_entries(cells: Cells, blocks: Ints, sources: Ints, wanted: Bools | None) -> Keys:
    parts, sums = [], sources.astype(np.uint64)
    for rows in cells.chunks(CACHED_LETTERS):
        # Whoever asks has all its runs of letters, so every other one here still finds nearly all that they share.
        entries = _entries(cells.take(rows), blocks[rows], len(cells), 1 if wanted is None else 2)[0]
        if wanted is not None:
            entries = entries.compress(wanted.take((entries >> _BEYOND_FILTER).view(np.int64)))
        entries = np.sort(entries) + np.uint64(rows.start)
        parts.append(entries := entries[firsts(entries)])
        np.add.at(sums, (entries & _ROW_MASK).astype(np.intp), entries & ~_ROW_MASK)
    # Records with the same sum of keys are copies.
    indexed = rank_within(np.unique(sums, return_inverse=True)[1], np.zeros(len(sums))) < INDEXED_COPIES
    return np.concatenate([part[indexed[part & _ROW_MASK]] for part in parts])


def _entries(cells: Cells, blocks: Ints, table_size: int, step: int = 1) -> tuple[Keys, Ints]:
    """Each key of each record, above the row's number, and the cell that it came from."""
    tokenizer = Tokenizer(cells)
    # The larger the table, the longer a run of letters must be to be rare.
    gram_size = 3 + (table_size > 500) + (table_size > 5000)
    tokens = joined(tokenizer.words(), tokenizer.words(2, across_cells=True), tokenizer.grams(gram_size, step))
    row, keys = tokens.cell // cells.width, tokens.hash
    if blocks.any():
        keys += blocks[row].astype(np.uint64) * _BLOCK_SALT
    keys &= ~_ROW_MASK
    keys |= row.view(np.uint32)
    return keys, tokens.cell


def _rarity(counts: Ints, table_size: int) -> Floats:
    return np.log(np.float32(table_size + 50) / counts.astype(np.float32))
