"""Pairing the words of two names in any order, best matches first, for many pairs of names at once."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import polars as pl

from aggregation.maths.rankings.groups import codes, renumber, sums
from labeling.maths.arrays import Floats, Ints
from labeling.maths.groups import ranges
from learning.maths.names.likeness import Spellings
from learning.maths.names.words import ParsedNames

BATCH_PIECE_PAIRS = 2_000_000
JOINED_LIKENESS = 0.7
"""Two words run together resemble many a long word by chance, so they must match well or not at all."""


@dataclass(frozen=True)
class Alignment:
    """`total` and `found` are 2 x pairs: the query's and the candidate's weight, and how much the other has."""

    total: Floats
    found: Floats
    # By pair: the number of matches, the likeness of those that involve first or last words, and the
    # share of matches that keep their order.
    matches: Floats
    first_words: Floats
    last_words: Floats
    in_order: Floats


def align(queries: pl.Series, candidates: pl.Series, rarity: Mapping[str, float] | None = None) -> Alignment:
    """Each pair's result depends on its two names alone, and not on which of them is the query."""
    names, code = codes(pl.concat([queries, candidates]))
    parsed = ParsedNames.of(names.to_list(), rarity)
    spellings = Spellings(parsed.spellings)
    pairs = np.sort(code.reshape(2, -1), axis=0)
    work = np.cumsum(parsed.count[pairs].prod(axis=0)) // BATCH_PIECE_PAIRS
    batches = np.split(pairs, np.flatnonzero(np.diff(work)) + 1, axis=1)
    columns = np.concatenate([_align_batch(parsed, spellings, *batch) for batch in batches], axis=1)
    found = np.where(pairs[0] == code[: len(queries)], columns[:2], columns[1::-1])
    return Alignment(parsed.total_weight[code.reshape(2, -1)], found, *columns[2:])


def _align_batch(names: ParsedNames, spellings: Spellings, one: Ints, other: Ints) -> Floats:
    pair, mine, theirs, likeness = _possible_matches(names, spellings, one, other)
    taken = _best_first(pair, _covered(names, mine) << 32 | _covered(names, theirs), len(one))
    pair, mine, theirs, likeness = pair[taken], mine[taken], theirs[taken], likeness[taken]

    first, last = (likeness * (end[mine] + end[theirs]) / 2 for end in (names.opens, names.closes))
    order = np.lexsort((names.first[mine], pair))
    crossed = (np.diff(pair[order]) == 0) & (np.diff(names.first[theirs[order]]) < 0)
    matches = sums(pair, likeness, len(one))
    found = [sums(pair, likeness * names.weight[piece], len(one)) for piece in (mine, theirs)]
    in_order = sums(pair[order], likeness[order] * np.append(True, ~crossed)[: len(pair)], len(one))
    return np.array(
        [*found, matches, sums(pair, first, len(one)), sums(pair, last, len(one)), in_order / matches.clip(1e-9)]
    )


def _possible_matches(
    names: ParsedNames, spellings: Spellings, one: Ints, other: Ints
) -> tuple[Ints, Ints, Ints, Floats]:
    """The pair of names, a piece of each and their likeness; by pair, the best first."""
    pair = np.repeat(np.arange(len(one)), names.count[one])
    mine = ranges(names.start[one], names.count[one])
    width = names.count[other][pair]
    theirs = ranges(names.start[other][pair], width)
    pair, mine = pair.repeat(width), mine.repeat(width)

    span = names.span[mine] + names.span[theirs]
    keep = np.flatnonzero((span < 4) & spellings.may_match(names.spelling[mine], names.spelling[theirs], span == 2))
    pair, mine, theirs, span = pair[keep], mine[keep], theirs[keep], span[keep]
    count = len(names.spellings)
    distinct, which = renumber(names.spelling[mine].astype(np.int64) * count + names.spelling[theirs])
    likeness = spellings.likeness(*np.divmod(distinct, max(count, 1)))[which].astype(np.float64)

    whole = np.minimum(spellings.length[names.spelling[mine]], spellings.length[names.spelling[theirs]]) > 1
    keep = np.flatnonzero(np.where(span == 2, likeness > 0, whole & (likeness > JOINED_LIKENESS)))
    keep = keep[np.lexsort((-span[keep], -likeness[keep], pair[keep]))]
    return pair[keep], mine[keep], theirs[keep], likeness[keep]


def _covered(names: ParsedNames, piece: Ints) -> Ints:
    """A bit for each word that the piece covers."""
    return (((1 << names.span[piece]) - 1) << names.first[piece]).astype(np.int64)


def _best_first(pair: Ints, covered: Ints, count: int) -> Ints:
    """The matches taken, when each pair takes its best one whose words are still free until none is left."""
    used, left, taken = np.zeros(count, np.int64), np.arange(len(pair)), [np.zeros(0, np.int64)]
    while len(left):
        best = left[np.diff(pair[left], prepend=-1) != 0]
        used[pair[best]] |= covered[best]
        taken.append(best)
        left = left[covered[left] & used[pair[left]] == 0]
    return np.concatenate(taken)
