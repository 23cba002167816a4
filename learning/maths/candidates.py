"""Nearest neighbours among records, at a cost for each record that does not grow with the table.

A record's keys are its words, pairs of words and short runs of letters, each tied to its block. It looks up
only its rarest keys, until they have named `BUDGET` records.
"""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from labeling.maths.arrays import Floats, Ints
from labeling.maths.groups import firsts, places_within, ranges, stable_order
from learning.maths.products import top_products
from learning.maths.shards import Arrays, Shards, in_process, pack_matrix, shard_function, slices, unpack_matrix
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
_STRETCH = 2000
_BLOCK_SALT = np.uint32(0x133111EB)

Keys = NDArray[np.uint64]
ShortKeys = NDArray[np.uint32]
"""The first bits of keys."""


class Neighbours(NamedTuple):
    """`found` is a record of the index, near to `query`. Sorted by query, and then the nearest first."""

    query: Ints
    found: Ints


class Search(NamedTuple):
    neighbours: Neighbours
    nearness: Floats
    """Of each neighbour. That of a record to itself is 1."""
    sought: ShortKeys
    counts: Ints
    """The keys that were looked up, record by record, and how many each record has."""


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
    floor: float = 0.0
    """The least nearness of any that it keeps."""

    @classmethod
    def of(cls, cells: Cells, blocks: Ints, sources: Ints) -> Self:
        entries = _indexed_entries(cells, blocks, sources)
        entries.sort()
        rows = (entries & _ROW_MASK).astype(np.int32)
        entries >>= _ROW_BITS
        starts = np.flatnonzero(firsts(entries))
        keys, counts = entries[starts], np.diff(starts, append=len(entries)).astype(np.int32)
        del entries
        norms = np.zeros(len(cells), np.float32)
        np.add.at(norms, rows, np.repeat(rarity_of(counts, len(cells)) ** 2, counts))
        kept = counts.clip(max=BUDGET)
        rows = rows[ranges(starts, kept)]
        bounds = np.concatenate([[0], np.cumsum(kept)]).astype(np.int32)
        postings = sparse.csr_matrix((norms[rows] ** -0.5, rows, bounds), shape=(len(keys), len(cells)))
        return cls(keys, counts, postings, sources)

    def search(self, cells: Cells, blocks: Ints, sources: Ints, shards: Shards = in_process) -> Search:
        """The neighbours of the given records. One that is in the index finds itself too."""
        shared = {"keys": self.keys, "counts": self.counts, "sources": self.sources, "floor": np.array([self.floor])}
        shared |= pack_matrix("postings", self.postings) | {"effort": np.array([self.budget, self.fewest])}
        chunks = cells.chunks(SHARD_LETTERS)
        parts = (cells.take(rows).pack() | {"blocks": blocks[rows], "sources": sources[rows]} for rows in chunks)
        results = list(shards(search_records.__name__, shared, parts))
        query = np.concatenate([result["query"] + rows.start for result, rows in zip(results, chunks, strict=True)])
        found, *rest = (np.concatenate([result[name] for result in results]) for name in ("found", *Search._fields[1:]))
        return Search(Neighbours(query, found), *rest)


@shard_function
def search_records(shared: Arrays, part: Arrays) -> Arrays:
    postings = unpack_matrix("postings", shared)
    index = Index(shared["keys"], shared["counts"], postings, shared["sources"], *shared["effort"].tolist())
    if not len(index.keys):
        nothing = {"nearness": np.zeros(0, np.float32), "sought": np.zeros(0, np.uint32)}
        return nothing | {"query": index.counts, "found": index.counts, "counts": np.zeros_like(part["blocks"])}
    queries = _queries(index, Cells.unpack(part), part["blocks"])
    # The larger the table, the closer records come by chance. Ranking the faintest finds would take most of the time.
    size = np.log10(len(index.sources))
    share, floor = np.interp(size, [3.5, 5], [0.1, 0.25]), float(np.interp(size, [4.3, 4.7], [0, 0.06]))
    found = top_products(queries, index.postings, MOST_NEIGHBOURS, max(floor, shared["floor"].item()))
    query = np.repeat(np.arange(found.shape[0], dtype=np.int32), np.diff(found.indptr))
    across = part["sources"][query] != index.sources[found.indices]
    # Each query's finds come best first, so counting them ranks those from its own source and from the others.
    first, others = found.indptr[query], np.cumsum(across) - across
    others -= others[first]
    rank = np.where(across, others, np.arange(len(query)) - first - others)
    close = (found.data >= share * found.data[first]) & (rank < _TABLE_CLOSE_PAIRS // len(index.sources))
    keep = close | (rank < index.fewest + ~across)
    sought = {"sought": shortened(index.keys[queries.indices] << _ROW_BITS), "counts": np.diff(queries.indptr)}
    return sought | {"query": query[keep], "found": found.indices[keep], "nearness": found.data[keep]}


def _queries(index: Index, cells: Cells, blocks: Ints) -> sparse.csr_matrix:
    """Each record's rarest keys, scaled to score 1 with itself. Their rarity is squared, as the postings hold none."""
    table_size = len(index.sources)
    entries, weights = _weighed_entries(cells, blocks, table_size)
    starts = np.flatnonzero(firsts(wanted := entries >> _ROW_BITS))
    key, sizes = _places(wanted[starts], index.keys), np.diff(starts, append=len(entries))
    counts = index.counts[key]
    known = np.flatnonzero(index.keys[key] == wanted[starts])
    known = known[stable_order(counts[known])]
    at, which = ranges(starts[known], sizes[known]), np.repeat(known, sizes[known])
    row, rarity = (entries[at] & _ROW_MASK).astype(np.int32), rarity_of(counts, table_size) ** 2
    norms = np.sqrt(np.bincount(row, rarity[which])).clip(1e-9)
    kept = afforded(row, counts[which], max(index.budget, _TABLE_BUDGET // table_size))
    row, which = row[kept], which[kept]
    weights = weights[at[kept]] * rarity[which]
    weights /= (np.bincount(row, weights) / norms)[row].astype(np.float32)
    bounds = np.searchsorted(row, np.arange(len(cells) + 1))
    return sparse.csr_matrix((weights, key[which], bounds), shape=(len(cells), len(index.keys)))


def _places(wanted: Keys, keys: Keys) -> Ints:
    """Of sorted keys among others, or a place beside. Searching a stretch at a time keeps to the processor's cache."""
    places = np.empty(len(wanted), np.intp)
    for part in slices(len(wanted), _STRETCH) if len(wanted) else ():
        start, stop = np.searchsorted(keys, wanted[part][[0, -1]])
        places[part] = start + np.searchsorted(keys[start:stop], wanted[part])
    return places.clip(max=len(keys) - 1)


def afforded(row: Ints, counts: Ints, budget: int) -> Ints:
    """Row by row, the places of the keys that each can afford. The keys come with the rarest first."""
    order, sizes = stable_order(row), np.bincount(row)
    spent = np.append(0, np.cumsum(counts[order]))
    starts = np.cumsum(sizes) - sizes
    return order[ranges(starts, np.minimum(np.searchsorted(spent, spent[starts] + budget) - starts, sizes))]


def keys_of(cells: Cells, blocks: Ints, table_size: int) -> tuple[ShortKeys, Ints]:
    """All the keys of these records, sorted, and the record that has each."""
    entries = _distinct_entries(cells, blocks, table_size)
    return shortened(entries), (entries & _ROW_MASK).astype(np.int32)


def shortened(entries: Keys) -> ShortKeys:
    return (entries >> np.uint64(32)).astype(np.uint32)


def block_salts(blocks: Ints) -> ShortKeys:
    """What ties a key to its block, by being added to its first bits."""
    return blocks.astype(np.uint32) * _BLOCK_SALT


def _weighed_entries(cells: Cells, blocks: Ints, table_size: int) -> tuple[Keys, Floats]:
    """The distinct entries in order, each with the weight of the weightiest cell that has it."""
    if (cells.weights == 1).all():
        return (entries := _distinct_entries(cells, blocks, table_size)), np.ones(len(entries), np.float32)
    entries, token_cells = _entries(cells, blocks, table_size)
    order = np.argsort(entries)
    starts = np.flatnonzero(firsts(entries[order]))
    return entries[order[starts]], np.maximum.reduceat(cells.weights[token_cells[order]], starts)


def _distinct_entries(cells: Cells, blocks: Ints, table_size: int) -> Keys:
    entries = _entries(cells, blocks, table_size)[0]
    entries.sort()
    return entries[firsts(entries)]


def _indexed_entries(cells: Cells, blocks: Ints, sources: Ints) -> Keys:
    parts, sums = [], sources.astype(np.uint64)
    for rows in cells.chunks(CACHED_LETTERS):
        parts.append(entries := _distinct_entries(cells.take(rows), blocks[rows], len(cells)) + np.uint64(rows.start))
        np.add.at(sums, (entries & _ROW_MASK).astype(np.intp), entries & ~_ROW_MASK)
    # Records with the same sum of keys are copies.
    indexed = places_within(np.unique(sums, return_inverse=True)[1]) < INDEXED_COPIES
    return np.concatenate(parts if indexed.all() else [part[indexed[part & _ROW_MASK]] for part in parts])


def _entries(cells: Cells, blocks: Ints, table_size: int) -> tuple[Keys, Ints]:
    """Each key of each record, above the row's number, and the cell that it came from."""
    tokenizer = Tokenizer(cells)
    # The larger the table, the longer a run of letters must be to be rare.
    gram_size = 3 + (table_size > 500) + (table_size > 5000)
    tokens = joined(tokenizer.words(), tokenizer.words(2, across_cells=True), tokenizer.grams(gram_size))
    row, keys = tokens.cell // cells.width, tokens.hash
    if blocks.any():
        keys += block_salts(blocks)[row].astype(np.uint64) << np.uint64(32)
    keys &= ~_ROW_MASK
    keys |= row.view(np.uint32)
    return keys, tokens.cell


def rarity_of(counts: Ints, table_size: int) -> Floats:
    return np.log(np.float32(table_size + 50) / counts.astype(np.float32))
