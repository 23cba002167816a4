"""What a table shows of itself, given a first guess at its matches: which columns tell, and what its sources mean."""

from dataclasses import dataclass, fields
from typing import Self

import numpy as np

from labeling.maths.arrays import Floats, Ints
from learning.maths.records.comparison import LIKENESS, Comparison
from learning.maths.records.sources import HABITS
from learning.maths.records.standing import Graph
from learning.maths.shards import Arrays

BY_COLUMNS = (
    "evidence of the columns",
    "the worst column",
    "the best column",
    "columns against",
    "reliable columns agree",
    "a reliable column conflicts",
    "a reliable column differs",
)
TABLE = ("likeness of matches", "share of rows with a match", "matches of such a row", "doubt", "usual conflict")
_LEVELS = np.array([0.15, 0.35, 0.55, 0.75, 0.9, 0.999], np.float32)
"""Where a column's likeness passes from one level to the next."""
_IN_MATCHES = np.array([0.5, 0.25, 0.25, 0.35, 0.5, 0.65, 2.5])
_IN_OTHERS = np.array([3, 0.75, 0.4, 0.25, 0.15, 0.1, 0.35])
"""Each level is taken to have been seen so often already, which is all that a table of a few rows has to go by."""
_SAMPLE = 300_000


@dataclass(frozen=True)
class Profile:
    levels: Floats
    """Columns by levels: Fellegi and Sunter's log ratio of matches to near misses. The last is for a blank."""
    reliability: Floats
    """For each column, how alike it is in matches."""
    sources: Floats
    """Their `HABITS`."""
    repeats: Floats
    """One number: how often they name a thing twice."""
    table: Floats
    tidiness: Floats
    """For each column, how far a contradiction in it parts two records. It is 0 until the matches are known."""

    @classmethod
    def of(cls, comparison: Comparison, graph: Graph, chance: Floats, sources: Floats, repeats: float) -> Self:
        rows = np.flatnonzero(graph.found.any(axis=0))
        n_rows, ends, chance = len(graph.sources), graph.ends[:, rows], chance[rows].astype(float)
        best = np.zeros(n_rows)
        for end in ends:
            np.maximum.at(best, end, chance)
        table = [
            (chance @ comparison.measures[rows, LIKENESS] + 2.1) / (chance.sum() + 3),
            (best.sum() + 1) / (n_rows + 4),
            np.log((chance.sum() + 1) / (best.sum() / 2 + 1)),
            np.log((chance @ (1 - chance) + 1) / (chance.sum() + 3)),
        ]
        step = len(rows) // _SAMPLE + 1
        level, chance = _levels(comparison.alike[rows[::step]]), chance[::step]
        matches, others = _shares(level, chance, _IN_MATCHES), _shares(level, 1 - chance, _IN_OTHERS)
        levels = np.pad(np.log(matches / others), ((0, 0), (0, 1)))
        reliability = matches @ [0, *(_LEVELS[1:] + _LEVELS[:-1]) / 2, 1]
        filled = chance @ ~np.isnan(comparison.alike[rows[::step]])
        conflict = (chance @ comparison.conflict[rows[::step]] + 0.02) / (filled + 2)
        # Where only one column ever conflicts, its conflicts are other things. Where all do, they are noise.
        table.append(np.exp(np.average(np.log(conflict) / 2, weights=filled + 1e-9)))
        parts = levels, reliability, sources, [repeats], table, 0 * reliability
        return cls(*(np.array(part, np.float32).round(4) for part in parts))

    def pack(self, name: str = "profile") -> Arrays:
        return {f"{name}.{field.name}": getattr(self, field.name) for field in fields(self)}

    @classmethod
    def unpack(cls, arrays: Arrays, width: int, name: str = "profile") -> Self:
        shapes = (width, len(_LEVELS) + 2), (width,), (len(HABITS),), (1,), (len(TABLE),), (width,)
        parts = (arrays[f"{name}.{field.name}"].astype(np.float32).clip(-50, 50) for field in fields(cls))
        return cls(*(part.reshape(shape) for part, shape in zip(parts, shapes, strict=True)))

    def column_evidence(self, alike: Floats) -> Floats:
        """Pairs by columns, as log odds."""
        return self.levels.ravel()[_levels(alike)]

    def by_columns(self, comparison: Comparison) -> Floats:
        evidence, reliable = self.column_evidence(comparison.alike), self.reliability**2
        weight = comparison.weight * reliable
        against = evidence.clip(max=0)
        sums = evidence.sum(axis=1), against.min(axis=1), evidence.max(axis=1).clip(0), against.sum(axis=1)
        agreeing = (np.nan_to_num(comparison.alike) * weight).sum(axis=1) + comparison.measures[:, LIKENESS] / 10
        return np.column_stack(
            [
                *np.arcsinh(np.array(sums) / 3),
                agreeing / (weight.sum(axis=1) + 0.1),
                (comparison.conflict * reliable).max(axis=1),
                ((1 - comparison.within) * weight).max(axis=1),
            ]
        )


def _levels(alike: Floats) -> Ints:
    """Each cell's place in the flattened `Profile.levels`."""
    alike = alike.astype(np.float32, copy=False)
    level = np.isnan(alike) * np.int8(len(_LEVELS) + 1)
    for edge in _LEVELS:
        level += alike >= edge
    return level + np.arange(alike.shape[1]) * (len(_LEVELS) + 2)


def _shares(level: Ints, weights: Floats, earlier: Floats) -> Floats:
    width = level.shape[1]
    counts = np.bincount(level.ravel(), np.repeat(weights, width), width * (len(_LEVELS) + 2))
    seen = counts.reshape(width, -1)[:, :-1] + earlier
    return seen / seen.sum(axis=1, keepdims=True)
