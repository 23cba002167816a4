"""Values cut into atoms: words, numbers and signs. K123 and K-123 have the same two, and A12s has one more than A12."""

from dataclasses import dataclass
from functools import cached_property, reduce
from operator import add
from typing import Self

import numpy as np
import polars as pl
from scipy import sparse

from labeling.maths.arrays import Bools, Ints
from labeling.maths.cells.text import MARKS, SYLLABLES
from labeling.maths.groups import ranges

SHORT = 24
"""A value of more atoms than this is prose, in which single words say little."""
_ATOM = rf" ?(?:[{SYLLABLES}]|[\pL\pM--{SYLLABLES}]+|\d+(?:[./]\d+)*|[{MARKS}]+|\p{{Sc}})"
_JOINED = (2, 3)
_LONG_NUMBER = 5
_FEW = 5000
"""So many texts are looked up sooner than a join starts."""


def coded(texts: pl.Series) -> tuple[pl.Series, Ints]:
    """The distinct texts in order, and each text's place among them."""
    distinct = texts.unique().sort()
    return distinct, places(distinct, texts)


def places(distinct: pl.Series, texts: pl.Series) -> Ints:
    """-1 for a text that is not there."""
    if len(distinct) + len(texts) < _FEW:
        place = {text: at for at, text in enumerate(distinct.to_list()) if text is not None}
        return np.array([place.get(text, -1) for text in texts.to_list()], np.int32)
    known = distinct.to_frame("text").with_row_index()
    found = texts.to_frame("text").join(known, on="text", how="left", maintain_order="left")["index"]
    return found.cast(pl.Int32).fill_null(-1).to_numpy(writable=True)


@dataclass(frozen=True)
class Atoms:
    """`value`, `token` and `glued` have an entry for each atom of each value, in order."""

    tokens: pl.Series
    counts: Ints
    value: Ints
    token: Ints
    glued: Bools
    """Whether it follows the atom before it with no space."""

    @classmethod
    def of(cls, texts: pl.Series) -> Self:
        found = (" " + texts).str.extract_all(_ATOM)
        counts = found.list.len().to_numpy().astype(np.int32)
        flat = found.filter(counts > 0).explode().drop_nulls()
        tokens, token = coded(flat.str.strip_prefix(" "))
        value = np.repeat(np.arange(len(texts), dtype=np.int32), counts)
        return cls(tokens, counts, value, token, ~flat.str.starts_with(" ").to_numpy())

    @cached_property
    def starts(self) -> Ints:
        return np.cumsum(self.counts) - self.counts

    @cached_property
    def is_number(self) -> Bools:
        """By token. Two currencies differ as two numbers do."""
        return self.tokens.str.contains(r"^[\d\p{Sc}]").to_numpy()

    @cached_property
    def is_mark(self) -> Bools:
        return self.tokens.str.contains(f"^[{MARKS}]").to_numpy()

    @cached_property
    def lengths(self) -> Ints:
        return self.tokens.str.len_chars().to_numpy().astype(np.int32)

    def lacking(self, one: Ints, other: Ints) -> tuple[Ints, Ints]:
        """The atoms of each value in `one` that its partner does not have: each one's pair, and its place."""
        counts = self.counts[one]
        pair, atom = np.repeat(np.arange(len(one), dtype=np.int32), counts), ranges(self.starts[one], counts)
        lacks = self._times(other[pair], self.token[atom]) <= self._earlier[atom]
        value, first, size, token = self._runs
        if len(value):
            bounds = self._run_bounds
            many = bounds[one + 1] - bounds[one]
            run, at = ranges(bounds[one], many), np.repeat(np.arange(len(one)), many)
            found = self._times(other[at], token[run]) > 0
            run, at = run[found], at[found]
            lacks[ranges((np.cumsum(counts) - counts)[at] + first[run] - self.starts[value[run]], size[run])] = False
        return pair[lacks], atom[lacks]

    def _times(self, value: Ints, token: Ints) -> Ints:
        return np.asarray(self._matrix[value, token]).ravel() if len(value) else np.zeros(0, np.int32)

    @cached_property
    def _matrix(self) -> sparse.csr_matrix:
        value, _, _, token = self._runs
        where = np.append(self.value, value), np.append(self.token, token)
        return sparse.csr_matrix((np.ones(len(where[0]), np.int32), where), (len(self.counts), len(self.tokens)))

    @cached_property
    def _earlier(self) -> Ints:
        """How often a number or a letter has stood in its value already: flat 12 at number 12 needs both matched."""
        earlier = np.zeros(len(self.token), np.int32)
        is_counted = self.is_number | (self.lengths == 1)
        at = np.flatnonzero(is_counted[self.token] & (self.counts[self.value] <= SHORT // 2))
        keys = (self.value[at].astype(np.int64) << 32) | self.token[at]
        order = np.argsort(keys, kind="stable")
        earlier[at[order]] = np.arange(len(at)) - np.searchsorted(keys[order], keys[order])
        return earlier

    @cached_property
    def _runs(self) -> tuple[Ints, ...]:
        """Atoms in a row that another value writes as one, as "mac book": the value, first atom, size and token."""
        found = [np.zeros((4, 0), np.int64)]
        for size in (size for size in _JOINED if size <= self.counts.max(initial=0)):
            first = np.flatnonzero(self.value[size - 1 :] == self.value[: max(0, len(self.value) - size + 1)])
            first = first[self.counts[self.value[first]] <= SHORT]
            token = places(self.tokens, reduce(add, (self.tokens[self.token[first + step]] for step in range(size))))
            first, token = first[token >= 0], token[token >= 0]
            keep = ~self.is_number[token] | (self.lengths[token] >= _LONG_NUMBER)
            found.append(np.stack([self.value[first], first, np.full(len(first), size), token])[:, keep])
        runs = np.concatenate(found, axis=1)
        return tuple(runs[:, np.argsort(runs[0], kind="stable")])

    @cached_property
    def _run_bounds(self) -> Ints:
        return np.searchsorted(self._runs[0], np.arange(len(self.counts) + 1))
