"""What the content of items says about pairs of them, and the interface of whatever reads that content."""

from dataclasses import dataclass
from typing import Any, ClassVar, Protocol, Self

from labeling.maths.arrays import Floats, Pairs, Progress, no_progress
from labeling.maths.items import Items
from learning.maths.shards import Arrays, Shards, in_process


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
