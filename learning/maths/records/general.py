"""The general scorer: two small networks, fitted on other tables, that score pairs before anyone has answered.

The first looks at a pair and its rivals. From its guesses the table's `Profile` is drawn, and the second sees that too.
`python -m benchmarks.refit` fits both, and writes `general.json`.
"""

import json
import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from scipy.special import expit

from labeling.maths.arrays import Floats, Ints
from learning.maths.records.comparison import LIKENESS, MEASURES, Comparison
from learning.maths.records.profile import BY_COLUMNS, TABLE, Profile
from learning.maths.records.sources import BY_SOURCES, PARTNERS, Partners, by_sources, repeats
from learning.maths.records.standing import COMPANY, STANDING, Graph
from learning.maths.shards import Arrays, slices

FILE = Path(__file__).with_name("general.json")
OTHER_FILE = "CROWDLINK_GENERAL_SCORER"
"""The benchmarks name in this variable a file that was fitted without the table at hand."""
HOPELESS = -6.0
"""A first guess under these log odds."""
_LARGEST = 10_000
"""Few tables in the fitting have more rows, so the networks know nothing of greater sizes."""
_CHUNK = 20_000


def _at_both_ends(among: str, count: int = len(STANDING)) -> tuple[str, ...]:
    return tuple(f"{name}{among}, {end}" for end in ("least", "most") for name in STANDING[:count])


FIRST = (*MEASURES, *_at_both_ends(""), *_at_both_ends(" in its source"), *BY_SOURCES, "size of the table")
SECOND = (*FIRST, "first guess", *BY_COLUMNS, *_at_both_ends(" by the columns", 2), *COMPANY, *PARTNERS, *TABLE)
"""The networks' inputs."""


class Network(NamedTuple):
    """One hidden layer of rectified units."""

    weights: Floats
    """Inputs by units, and then a row of biases."""
    output: Floats

    def __call__(self, inputs: Floats) -> Floats:
        # In double precision, so that a row's result does not depend on how many others are beside it.
        hidden = inputs.astype(float) @ self.weights[:-1].astype(float)
        hidden += self.weights[-1]
        return (np.maximum(hidden, 0, out=hidden) @ self.output).astype(np.float32)


class General(NamedTuple):
    first: Network
    second: Network
    spreads: Floats
    """How far from zero the weights that a table's answers teach are expected to lie."""

    def pack(self) -> Arrays:
        stages = ("first", self.first), ("second", self.second)
        networks = {f"{stage}.{name}": part for stage, network in stages for name, part in network._asdict().items()}
        return networks | {"spreads": self.spreads}

    @classmethod
    def unpack(cls, arrays: Arrays) -> Self:
        def network(stage: str, n_inputs: int) -> Network:
            weights, output = (np.float32(arrays[f"{stage}.{name}"]).clip(-1e3, 1e3) for name in Network._fields)
            return Network(weights.reshape(n_inputs + 1, output.size), output.ravel())

        spreads = np.array(arrays["spreads"], np.float32).clip(1e-3, 100)
        return cls(network("first", len(FIRST)), network("second", len(SECOND)), spreads)


def general_scorer() -> General:
    return _read(os.environ.get(OTHER_FILE))[0]


def general_links() -> Floats:
    """The weights by which the scores of pairs add up between two groups of records."""
    return _read(os.environ.get(OTHER_FILE))[1]


def general_cut() -> Floats:
    """The weights by which a table's entities move the place to cut."""
    return _read(os.environ.get(OTHER_FILE))[2]


@cache
def _read(path: str | None) -> tuple[General, Floats, Floats]:
    fitted = json.loads(Path(path or FILE).read_text())
    links, cut = (np.array(list(fitted[part].values())) for part in ("links", "cut"))
    return General.unpack(fitted["networks"]), links, cut


@dataclass(frozen=True)
class Looks:
    """A table's compared candidates, as the first network sees them."""

    comparison: Comparison
    graph: Graph
    n_rows: int
    """Of the table against which the pairs are judged."""
    habits: Floats
    """Of that table's sources."""

    def inputs(self, rows: Ints) -> Floats:
        size = np.full(len(rows), np.log(min(self.n_rows, _LARGEST)), np.float32)
        parts = self.comparison.measures[rows], self.standing[rows], self.standing_in_source[rows]
        return np.column_stack([*parts, by_sources(self.graph, rows, self.habits), size])

    @cached_property
    def standing(self) -> Floats:
        return self.graph.standing(self.comparison.measures[:, LIKENESS], self.graph.ends)

    @cached_property
    def standing_in_source(self) -> Floats:
        if not self.graph.sources.any():
            return self.standing
        return self.graph.standing(self.comparison.measures[:, LIKENESS], self.graph.ends_by_source)

    def chunks(self, rows: Ints | None = None) -> Iterator[Ints]:
        """These pairs, or all, in parts."""
        chosen = np.arange(len(self.graph.pairs), dtype=np.int32) if rows is None else rows
        return (chosen[part] for part in slices(len(chosen), _CHUNK))

    def guess(self, first: Network) -> Floats:
        return np.concatenate([first(self.inputs(rows)) for rows in self.chunks()])

    def second_look(self, first: Network, profile: Profile | None = None) -> "SecondLook":
        looks = replace(self, habits=profile.sources) if profile else self
        guess = looks.guess(first)
        if not profile:
            leads = self.standing_in_source[:, :: len(STANDING)].T
            repeating = repeats(self.graph, self.comparison.measures[:, LIKENESS], leads)
            profile = Profile.of(self.comparison, self.graph, expit(guess), self.habits, repeating)
        return SecondLook(looks, guess, profile)


class SecondLook:
    """The same, as the second network sees them."""

    def __init__(self, looks: Looks, guess: Floats, profile: Profile) -> None:
        self.looks, self.guess, self.profile = looks, guess, profile
        graph, alike = looks.graph, looks.comparison.alike
        columns = np.concatenate([profile.column_evidence(alike[rows]).sum(axis=1) for rows in looks.chunks()])
        self._standing = graph.standing((expit(guess / 3) + expit(columns / 6)) / 2, graph.ends_by_source, 2)
        self._circles = graph.circles(expit(guess))
        self._partners = Partners.of(graph, looks.comparison.measures[:, LIKENESS])

    def inputs(self, rows: Ints) -> Floats:
        looks, profile = self.looks, self.profile
        parts = [
            looks.inputs(rows),
            np.arcsinh(self.guess[rows, None] / 3),
            profile.by_columns(looks.comparison.of(rows)),
            self._standing[rows],
            self._circles.company(rows),
            self._partners.inputs(rows, profile.repeats.item()),
            np.broadcast_to(profile.table, (len(rows), len(TABLE))),
        ]
        return np.hstack(parts, dtype=np.float32)
