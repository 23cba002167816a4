"""Array types, and pairs of items as arrays of codes."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Bools = NDArray[np.bool_]

Progress = Callable[[float, str], None]
"""Told the share done, from 0 to 1, and what is going on."""


def no_progress(share: float, message: str) -> None:
    """The `Progress` of a caller that does not listen."""


def pair_keys(one: ArrayLike, other: ArrayLike) -> Ints:
    """One sortable integer for each unordered pair of item codes."""
    return (np.minimum(one, other).astype(np.int64) << 32) | np.maximum(one, other).astype(np.int64)


@dataclass(frozen=True)
class Pairs:
    """Distinct unordered pairs of item codes, sorted, with `left < right`."""

    left: Ints
    right: Ints

    @classmethod
    def from_keys(cls, keys: Ints) -> Self:
        """From sorted, distinct `pair_keys`."""
        return cls((keys >> 32).astype(np.int32), (keys & 0xFFFFFFFF).astype(np.int32))

    @classmethod
    def of(cls, one: ArrayLike = (), other: ArrayLike = ()) -> Self:
        """From codes in any order. Repeats, and items paired with themselves, are dropped."""
        keys = np.sort(pair_keys(one, other)[np.not_equal(one, other)])
        return cls.from_keys(keys[np.diff(keys, prepend=-1) != 0])

    def __len__(self) -> int:
        return len(self.left)

    def __or__(self, other: "Pairs") -> "Pairs":
        if not len(other):
            return self
        return Pairs.of(np.concatenate([self.left, other.left]), np.concatenate([self.right, other.right]))

    def __getitem__(self, keep: Bools | Ints | slice) -> "Pairs":
        return Pairs(self.left[keep], self.right[keep])

    @cached_property
    def keys(self) -> Ints:
        return pair_keys(self.left, self.right)

    def find(self, one: ArrayLike, other: ArrayLike) -> Ints:
        """The position of each given pair, or -1 where it is not among these."""
        if one is self.left and other is self.right:
            return np.arange(len(self))
        wanted = pair_keys(one, other)
        if not len(self):
            return np.full(wanted.shape, -1)
        at = np.searchsorted(self.keys, wanted).clip(max=len(self) - 1)
        return np.where(self.keys[at] == wanted, at, -1)
