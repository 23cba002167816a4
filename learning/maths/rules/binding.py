"""Rules and decisions as one set of constraints, and the rows about which they contradict each other.

A decision about particular rows outranks a rule, and keeping apart outranks joining, since that is the lesser harm.
"""

from collections import defaultdict
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from aggregation.maths.entities.constraints import Constraints
from labeling.errors import quoted
from labeling.maths.arrays import Bools, Ints, Pairs
from labeling.maths.items import Items
from learning.maths.rules.keys import Keys

MOST_NOTED = 10
_MOST_TRIES = 20


class Contradiction(NamedTuple):
    one: int
    other: int
    reason: str
    """To follow "These two rows"."""


@dataclass(frozen=True)
class Binding:
    constraints: Constraints
    contradictions: tuple[Contradiction, ...] = ()
    notes: tuple[str, ...] = ()


def bind(items: Items, decisions: Constraints) -> Binding:
    if not items.guide.ruled:
        return Binding(decisions)
    keys, n_items = Keys.of(items), len(items)
    equal = {name: _equal_rows(key.codes, items.block_codes) for name, key in keys.same.items()}
    every = Pairs.of()
    for pairs in equal.values():
        every |= pairs
    bound = replace(decisions, apart=keys.apart_codes())
    torn = _torn(Constraints(every | decisions.same).joined(n_items), bound)
    joiner = _Joiner(keys, decisions, n_items, np.flatnonzero(torn))
    found = joiner.overruled()
    for name, pairs in equal.items():
        found += joiner.join(name, pairs[torn[pairs.left]])
    # Where the rules contradict each other, a decision is the way out and no new contradiction.
    by_rules = _torn(Constraints(every).joined(n_items), Constraints(apart=bound.apart))
    open_ones = [each for each, decided in found if not (decided and by_rules[each.one] and by_rules[each.other])]
    same = decisions.same | every[~torn[every.left]] | Pairs.of(*np.array(joiner.joins, int).reshape(-1, 2).T)
    notes = [*keys.notes(items), *_block_notes(keys, items), *_contradiction_notes(open_ones, items)]
    return Binding(replace(bound, same=same), tuple(open_ones), tuple(notes))


def _equal_rows(codes: Ints, blocks: Ints) -> Pairs:
    """Each row with the first of its block that has its value."""
    rows = np.flatnonzero(codes)
    groups = (blocks[rows].astype(np.int64) << 32) | codes[rows]
    _, first, group = np.unique(groups, return_index=True, return_inverse=True)
    return Pairs.of(rows[first][group], rows)


def _torn(labels: Ints, constraints: Constraints) -> Bools:
    """The rows of the clusters that hold two which must stay apart."""
    different = constraints.different
    torn = np.zeros(len(labels), bool)
    torn[labels[different.left][labels[different.left] == labels[different.right]]] = True
    for low, high in constraints.values_held(labels):
        torn |= low < high
    return torn[labels]


class _Joiner:
    """Joins the few rows of torn clusters one by one, as far as nothing forbids it."""

    def __init__(self, keys: Keys, decisions: Constraints, n_items: int, rows: Ints) -> None:
        self.joins: list[tuple[int, int]] = []
        self._apart = {name: key.codes for name, key in keys.apart.items()}
        self._cluster = dict(zip(rows.tolist(), decisions.joined(n_items)[rows].tolist(), strict=True))
        self._merged: dict[int, int] = {}
        # For each cluster and rule, a row for each value that it holds; and the pairs that decisions keep apart.
        self._held: defaultdict[int, dict[str, dict[int, int]]] = defaultdict(
            lambda: {name: {} for name in self._apart}
        )
        self._barred: defaultdict[int, list[tuple[int, int]]] = defaultdict(list)
        for row, cluster in self._cluster.items():
            for name, codes in self._apart.items():
                if codes[row]:
                    self._held[cluster][name].setdefault(int(codes[row]), row)
        for one, other in zip(decisions.different.left.tolist(), decisions.different.right.tolist(), strict=True):
            if one in self._cluster and other in self._cluster:
                self._barred[self._cluster[one]].append((one, other))
                self._barred[self._cluster[other]].append((other, one))

    def overruled(self) -> list[tuple[Contradiction, bool]]:
        """Rows that decisions have joined against a rule. The flag says that a decision is involved."""
        return [
            (Contradiction(first, row, f"differ in {quoted(name)}, but a decision joins them."), True)
            for held in self._held.values()
            for name, rows in held.items()
            for first, *others in [list(rows.values()) or [0]]
            for row in others
        ]

    def join(self, name: str, pairs: Pairs) -> list[tuple[Contradiction, bool]]:
        groups: defaultdict[int, list[int]] = defaultdict(list)
        for first, row in zip(pairs.left.tolist(), pairs.right.tolist(), strict=True):
            groups[first].append(row)
        found = []
        for first, rows in groups.items():
            # One row for each part that the group falls into, by the values that keep the parts apart.
            parts, twins = [first], {self._values(first): first}
            for row in rows:
                twin = twins.setdefault(self._values(row), row)
                if not any(self._joined(part, row) for part in (twin, *parts[:_MOST_TRIES]) if part != row):
                    parts.append(row)
                    found.append(self._contradiction(name, first, row))
        return found

    def _values(self, row: int) -> tuple[int, ...]:
        return tuple(int(codes[row]) for codes in self._apart.values())

    def _root(self, row: int) -> int:
        cluster = self._cluster[row]
        while cluster in self._merged:
            cluster = self._merged[cluster]
        self._cluster[row] = cluster
        return cluster

    def _obstacle(self, one: int, other: int) -> tuple[int, int, str | None] | None:
        """Two rows that keep these clusters apart, and the rule by which they do, or None for a decision."""
        for mine, theirs in self._barred[one]:
            if self._root(theirs) == other:
                return mine, theirs, None
        for name in self._apart:
            first, second = self._held[one][name], self._held[other][name]
            if not (first.keys() <= second.keys() or second.keys() <= first.keys()):
                return first[min(first.keys() - second.keys())], second[min(second.keys() - first.keys())], name
        return None

    def _joined(self, row: int, newcomer: int) -> bool:
        one, other = self._root(row), self._root(newcomer)
        if one != other:
            if self._obstacle(one, other):
                return False
            self._merged[other] = one
            self._barred[one] += self._barred.pop(other, [])
            for name, rows in self._held.pop(other, {}).items():
                self._held[one][name] = rows | self._held[one][name]
            self.joins.append((row, newcomer))
        return True

    def _contradiction(self, name: str, first: int, row: int) -> tuple[Contradiction, bool]:
        one, other, rule = self._obstacle(self._root(first), self._root(row)) or (first, row, None)
        tie = f"have the same {quoted(name)}" if {one, other} == {first, row} else f"are tied by {quoted(name)}"
        bar = f"differ in {quoted(rule)}, so they are kept apart" if rule else "a decision keeps them apart"
        return Contradiction(one, other, f"{tie}, but {bar}."), rule is None


def _block_notes(keys: Keys, items: Items) -> list[str]:
    notes = []
    for name, key in keys.same.items():
        pairs = _equal_rows(key.codes, np.zeros(len(items), int))
        if len(across := pairs[items.block_codes[pairs.left] != items.block_codes[pairs.right]]):
            notes.append(
                f"{_rows(items, across.left[0], across.right[0])} have the same {quoted(name)}, but are in different "
                f"blocks. Such rows are kept apart ({len(across):,} in all)."
            )
    return notes


def _contradiction_notes(found: list[Contradiction], items: Items) -> list[str]:
    notes = [
        f"A contradiction: {_rows(items, one, other).replace('The', 'the', 1)} {why}"
        for one, other, why in found[:MOST_NOTED]
    ]
    return notes + [f"There are {len(found) - MOST_NOTED:,} more contradictions."] * (len(found) > MOST_NOTED)


def _rows(items: Items, one: int, other: int) -> str:
    return f"The rows {quoted(items.ids[int(one)])} and {quoted(items.ids[int(other)])}"
