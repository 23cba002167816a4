"""What comparing two values gives, whatever their type."""

from typing import NamedTuple, Self

import numpy as np
import polars as pl
from numpy.typing import NDArray
from rapidfuzz.distance import OSA
from rapidfuzz.process import cpdist

from labeling.maths.arrays import Bools, Floats, Ints

SIGNALS = {
    "number": "a number differs",
    "mark": "a sign or a letter of a code differs",
    "word": "a word is replaced by another",
    "name": "the names are of different people",
    "code": "a code differs by more than a slip",
    "distance": "dates, amounts or places are far apart",
    "passage": "each text has a passage of its own",
    "extra": "one has a number that the other lacks",
}
"""The ways in which two values can contradict each other. Each means the same in every column."""

Strings = NDArray[np.object_]


class Likeness(NamedTuple):
    """Each array has a number from 0 to 1 for each pair. Signals that no pair raises may be left out."""

    alike: Floats
    within: Floats
    conflicts: dict[str, Floats]

    @classmethod
    def equal(cls, count: int) -> Self:
        return cls(np.ones(count, np.float32), np.ones(count, np.float32), {})

    def put(self, at: Ints | Bools | slice, part: "Likeness") -> None:
        self.alike[at], self.within[at] = part.alike, part.within
        for signal, strength in part.conflicts.items():
            if signal not in self.conflicts:
                self.conflicts[signal] = np.zeros(len(self.alike), np.float32)
            self.conflicts[signal][at] = strength


def strings(texts: pl.Series) -> Strings:
    return np.array(texts.fill_null("").to_list(), dtype=object)


def edits(one: Strings, other: Strings) -> Floats:
    """How many letters must be added, dropped, changed or swapped."""
    return cpdist(one, other, scorer=OSA.distance, dtype=np.float32) if len(one) else np.zeros(0, np.float32)


def ramp(values: Floats, start: float, end: float) -> Floats:
    """0 at `start`, 1 at `end`, and level beyond them."""
    return ((values - start) / (end - start)).clip(0, 1)
