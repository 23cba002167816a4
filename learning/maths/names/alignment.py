"""Pairing the words of two names in any order, best matches first, for many pairs of names at once."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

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


class WordMatches:
    """Each pair's matches depend on its two names alone, and not on which is the query or what the words weigh."""

    def __init__(self, queries: pl.Series, candidates: pl.Series) -> None:
        texts, code = codes(pl.concat([queries, candidates]))
        self.texts, self.names, self.sides = texts, ParsedNames.of(texts.to_list()), code.reshape(2, -1)
        spellings, pairs = Spellings(self.names.spellings), np.sort(self.sides, axis=0)
        work = np.cumsum(self.names.count[pairs].prod(axis=0)) // BATCH_PIECE_PAIRS
        batches = np.split(np.arange(len(queries)), np.flatnonzero(np.diff(work)) + 1)
        found = [_matches(self.names, spellings, pairs, batch) for batch in batches]
        self.pair, self.mine, self.theirs, self.likeness = map(np.concatenate, zip(*found, strict=True))

    def weighed(self, rarity: Mapping[str, float]) -> Alignment:
        totals, weight = self.names.weights(rarity)
        found = np.array([self._sum(weight[piece]) for piece in (self.mine, self.theirs)])
        return Alignment(
            totals[self.sides], np.where(self.sides[0] <= self.sides[1], found, found[::-1]), *self._places
        )

    @cached_property
    def _places(self) -> tuple[Floats, Floats, Floats, Floats]:
        """The parts of an `Alignment` that no weight changes."""
        names, pair, mine, theirs = self.names, self.pair, self.mine, self.theirs
        first, last = (self._sum((end[mine] + end[theirs]) / 2) for end in (names.opens, names.closes))
        order = np.lexsort((names.first[mine], pair))
        in_order = np.ones(len(pair))
        in_order[order[1:]] = (np.diff(pair[order]) != 0) | (np.diff(names.first[theirs[order]]) >= 0)
        matches = self._sum(1.0)
        return matches, first, last, self._sum(in_order) / matches.clip(1e-9)

    def _sum(self, values: Floats | float) -> Floats:
        """Over each pair's matches, which count by their likeness."""
        return sums(self.pair, self.likeness * values, self.sides.shape[1])


def _matches(names: ParsedNames, spellings: Spellings, pairs: Ints, batch: Ints) -> tuple[Ints, Ints, Ints, Floats]:
    pair, mine, theirs, likeness = _possible_matches(names, spellings, *pairs[:, batch])
    taken = _best_first(pair, _covered(names, mine) << 32 | _covered(names, theirs), len(batch))
    return batch[pair[taken]], mine[taken], theirs[taken], likeness[taken]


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
