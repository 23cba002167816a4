"""What the content of items says about pairs of them, and the interface of whatever reads that content."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, ClassVar, Protocol, Self

import numpy as np

from labeling.maths.arrays import Bools, Floats, Ints, Pairs, Progress, no_progress
from labeling.maths.items import Items
from learning.maths.shards import Arrays, Shards, in_process

_FOLDERS = ("scorer", "basis")


OTHER_WAY = "the sources read the other way"
"""The name of a feature that answers switch wholly on, or leave off."""


@dataclass(frozen=True)
class Evidence:
    """A row of finite `features` for each pair, and `prior`, the log-odds of a match by content alone.

    A pair that is not listed was too unlike to be a candidate.
    """

    pairs: Pairs
    features: Floats
    names: tuple[str, ...]
    prior: Floats
    notes: tuple[str, ...] = ()
    spread: Floats | None = None
    """How far answers may be expected to move each feature's weight, if the scorer knows."""
    copies: Ints | None = None
    """A code for each item, shared by those with the same content."""
    scorer: Arrays = field(default_factory=dict)
    """What the scorer made of these items, for a model to be built from."""
    basis: Arrays = field(default_factory=dict)
    """What it was worked out from, if it can be extended to further items."""
    links: Floats | None = None
    """How the odds of pairs add up between clusters, if the scorer knows."""

    @property
    def switch(self) -> int | None:
        return self.names.index(OTHER_WAY) if OTHER_WAY in self.names else None

    @property
    def latecomers(self) -> Bools | None:
        return self.basis.get("latecomers")

    @cached_property
    def kept(self) -> dict[object, Any]:
        """For work that rests on this evidence, and that the next workflow on it would otherwise repeat."""
        return {}

    def to_arrays(self) -> Arrays:
        arrays = {"left": self.pairs.left, "right": self.pairs.right, "features": self.features, "prior": self.prior}
        arrays |= {"names": np.array(self.names, str), "notes": np.array(self.notes, str)}
        arrays |= {name: part for name in ("spread", "copies", "links") if (part := getattr(self, name)) is not None}
        return arrays | {f"{of}/{name}": part for of in _FOLDERS for name, part in getattr(self, of).items()}

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        pairs, names, notes = Pairs(arrays["left"], arrays["right"]), arrays["names"].tolist(), arrays["notes"].tolist()
        scorer, basis = (
            {name.removeprefix(f"{of}/"): part for name, part in arrays.items() if name.startswith(f"{of}/")}
            for of in _FOLDERS
        )
        extras = arrays.get("spread"), arrays.get("copies"), scorer, basis, arrays.get("links")
        return cls(pairs, arrays["features"], tuple(names), arrays["prior"], tuple(notes), *extras)


class Scorer(Protocol):
    """The trained part of a model."""

    kind: ClassVar[str]
    """Its name in model files."""

    def evidence(
        self,
        items: Items,
        *,
        extra: Pairs | None = None,
        only: Pairs | None = None,
        shards: Shards = in_process,
        progress: Progress = no_progress,
    ) -> Evidence:
        """Score `extra`, and `only` or else the scorer's own candidates.

        The items have the training columns, under the same names and in the same order. `prior` is the
        trained log-odds, placed so that groups whose mean is above zero belong together.
        """
        ...

    def contributions(self, features: Floats) -> Floats:
        """What each of the evidence's features adds to each pair's log-odds."""
        ...

    def dump(self) -> tuple[dict[str, Any], Arrays]:
        """Its whole state, as JSON and plain arrays."""
        ...

    @classmethod
    def load(cls, settings: dict[str, Any], arrays: Arrays) -> Self:
        """The reverse of `dump`. Raises ValueError, KeyError or TypeError if the parts do not fit."""
        ...
